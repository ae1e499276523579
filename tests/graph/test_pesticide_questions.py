import pytest

from agriner.graph import Graph
from agriner.graph.build import add_documents
from recipes.corpus.markup import parse
from tests.graph.samples import FIRST_AID, STORAGE, label, texts


@pytest.mark.parametrize(
    ("question", "fact"),
    [
        ("水稻稻飞虱用什么药", "吡蚜酮"),
        ("我家稻子长了好多稻飞虱，愁死了，打点啥药好", "吡蚜酮"),
        ("下雨后水稻闹稻飞虱，有哪些登记产品可以防治", "吡蚜酮"),
        ("水稻褐飞虱咋治", "吡蚜酮"),
        ("西紅柿膩蟲用什麼藥", "吡虫啉"),
        ("稻飞虱有啥好法子", "吡蚜酮"),
        ("荔枝炭疽病涂啥", "多菌灵"),
        ("吡蚜酮打得死水稻稻飞虱吗", "可以，有登记"),
        ("水稻快收了还能打吡蚜酮吗", "14天"),
        ("吡蚜酮能掺一块打吗", "不可与碱性农药混用"),
        ("吡蚜酮是杀虫的还是杀菌的", "杀虫剂"),
        ("噻虫嗪有证吗", "PD20180002"),
        ("甲胺磷是不是早就禁了", "禁用"),
        ("麦田蚜虫打啥", "吡蚜酮"),
        ("水稻喷了吡蚜酮，最快什么时候能收", "14天"),
        ("PD20180006能不能灌根", "施用方法喷雾"),
        ("PD20180006浇根行吗", "施用方法喷雾"),
        ("麦子生了蚜虫，喷点儿什么好", "吡蚜酮"),
        ("PD20180006在谁名下", "青禾农化有限公司"),
        ("PD20180006归哪个公司所有", "青禾农化有限公司"),
        ("吡蚜酮花期能打吗", "花期禁用"),
        ("荔枝炭疽病", "多菌灵"),
        ("包菜上的蚜虫怎么办", "噻虫嗪"),
        ("吡蚜酮治小麦蚜虫一亩用多少", "16-18克/亩"),
        ("ｐｄ２０１８０００１ 在水稻上的用量？", "20-24克/亩"),
        ("噻嗪酮防治稻飞虱稀释多少倍", "1500倍液"),
        ("恶霉灵在西瓜上咋兑水", "600倍液"),
        ("25%吡蚜酮可湿性粉剂在水稻上的施用方式", "喷雾"),
        ("吡蚜酮治稻飞虱啥时候打", "低龄若虫盛发期"),
        ("水稻打了吡蚜酮多久能收割", "14天"),
        ("吡蚜酮在水稻上一季能打几遍", "2次"),
        ("PD20180006能治什么", "枯萎病"),
        ("PD20180002里面有什么成分", "噻虫嗪 25%"),
        ("呋虫胺是哪家公司的", "青禾农化有限公司"),
        ("PD20180007啥时候到期", "2099-01-01"),
        ("绿川药业有哪些产品", "PD20180001"),
        ("不小心喝了吡蚜酮怎么办", FIRST_AID),
        ("吡蚜酮怎么保存", STORAGE),
        ("吡蚜酮能跟饲料放一个屋吗", STORAGE),
        ("吡蚜酮可以和化学品堆在一块吗", STORAGE),
        ("吡蚜酮对蜜蜂有毒吗", "对蜜蜂有毒"),
        ("吡蚜酮毒性大吗", "低毒"),
        ("吡蚜酮能混用吗", "不可与碱性农药混用"),
        ("吡蚜酮能用在小麦上吗", "可以，有登记"),
        ("吡蚜酮能用在桑园吗", "禁止在桑园使用"),
        ("吡虫啉可以打番茄不", "不能据此认定已登记"),
        ("乐斯本能打黄瓜吗", "不能用于黄瓜"),
        ("毒死蜱是禁用农药吗", "限用"),
        ("吡蚜酮被禁了吗", "未列入"),
        ("PD20080003还能用吗", "登记已过期"),
        ("EX20200004在水稻上用多少", "仅限出口"),
        ("哪些农药不能用在花生上", "丁酰肼"),
        ("哪些农药是限用的", "毒死蜱"),
        ("吡蚜酮不能用在哪些作物上", "禁止在桑园使用"),
        ("水稻打完吡蚜酮3天能收吗", "14天"),
        ("吡蚜酮在水稻上能打5次吗", "2次"),
        ("吡蚜酮在水稻上一亩用50克可以吗", "20-24克/亩"),
        ("吡蚜酮对水稻稻飞虱管不管用", "可以，有登记"),
        ("水稻稻飞虱数量猛增该用什么药", "吡蚜酮"),
    ],
)
def test_the_first_answer_holds_the_fact(graph, question, fact):
    assert fact in texts(graph.ask(question))[0]


@pytest.mark.parametrize(
    "question",
    [
        "吡蚜酮在小麦上的安全间隔期",
        "吡蚜酮在玉米上的用量",
        "水稻一亩地能打多少斤",
        "50%吡蚜酮在水稻上的用量",
        "吡蚜酮悬浮剂在水稻上的用量",
        "吡蚜酮防治水稻二化螟用多少",
        "吡蚜酮拌种用多少",
        "吡蚜酮和噻虫嗪混用时各用多少",
        "吡蚜酮能用在茶树上吗",
        "吡蚜酮能和波尔多液混用吗",
        "番荔枝炭疽病用什么药",
        "辣椒蚜虫用什么药",
        "我种的是鸡蛋果，蚜虫用什么药",
        "神农一号能治水稻稻飞虱吗",
        "水稻打什么除草剂",
        "PD20180009的持有人是谁",
        "吡蚜酮多少钱",
        "稻飞虱是什么",
        "荔枝炭疽病有什么症状",
        "水稻一亩施多少尿素",
        "",
    ],
)
def test_a_neighbouring_question_is_not_answered(graph, question):
    reply = graph.ask(question)
    assert reply["answers"] == []
    assert reply["message"].startswith(("不知道", "没有理解"))


@pytest.mark.parametrize(
    "question",
    [
        # A topic's wording, on another matter
        "吡蚜酮的生产日期是什么时候",
        "吡蚜酮什么时候登记的",
        "吡蚜酮一包多少克",
        "吡蚜酮的厂家在哪里",
        "吡蚜酮打水稻用多大的喷头",
        "人吃多少克吡蚜酮会中毒",
        "吡蚜酮对水稻有毒吗",
        # No pesticide is spoken of
        "水稻什么时候能收",
        "水稻一亩用多少种子",
        "水稻稻飞虱一年发生几次",
        "得了稻飞虱的水稻能吃吗",
        "水稻得了什么病",
        # A word that the answer would pass over
        "吡蚜酮对鸡有毒吗",
        "吡蚜酮对蚯蚓的毒性多大",
        "吡蚜酮能杀水稻稻飞虱的卵吗",
        "吡蚜酮在日本能用吗",
        "吡蚜酮在水稻育秧盘上用多少",
        "稻田养了虾，稻飞虱用什么药",
        "水稻稻飞虱有什么土办法",
        "哪些除草剂禁用了",
        # A denial
        "吡蚜酮不能治什么",
        "稻飞虱不打药怎么治",
        "稻飞虱不用吡蚜酮还能用什么",
        "蔬菜上哪些农药没有禁用",
        # Another method, or another class of use
        "吡蚜酮泡水稻种子用多少",
        "小麦除草用什么药",
    ],
)
def test_a_question_that_only_shares_words_with_a_topic_is_not_answered(graph, question):
    assert graph.ask(question)["answers"] == []


@pytest.mark.parametrize(
    ("plain", "fact", "other"),
    [
        ("吡蚜酮能放多久", "2年", "吡蚜酮兑好水能放多久"),
        ("吡蚜酮有效期是多久", "2年", "打了吡蚜酮的黄瓜能放多久"),
        ("吡蚜酮隔几天打", "7-10天", "吡蚜酮打完隔几天能浇水"),
        ("吡蚜酮隔多久打一次", "7-10天", "吡蚜酮和噻虫嗪要隔几天打"),
    ],
)
def test_one_span_of_time_is_not_given_for_another(tmp_path, plain, fact, other):
    more = "使用技术要求：\n每隔⟦NOTI 7-10天⟧施药一次。\n质量保证期：2年\n"
    text = label("PD20180012", "吡蚜酮", [("黄瓜", "蚜虫", "20克/亩")], more=more)
    add_documents(tmp_path / "g", "pesticide", [parse(text, "times")])
    with Graph(tmp_path / "g") as graph:
        assert fact in texts(graph.ask(plain))[0]
        assert texts(graph.ask(other)) == []


def test_a_drench_is_not_passed_off_as_a_spray(tmp_path):
    text = "防治⟦CROP 西瓜⟧⟦OBJE 枯萎病⟧，用⟦COMP 30%⟧⟦NAME 噁霉灵⟧⟦NOTI 800倍液⟧⟦METH 灌根⟧。"
    add_documents(tmp_path / "g", "pesticide", [parse(text, "drench")])
    with Graph(tmp_path / "g") as graph:
        assert "800倍液，施用方法灌根" in texts(graph.ask("噁霉灵在西瓜上用多少"))[0]
        assert texts(graph.ask("噁霉灵喷西瓜用多少倍")) == []


def test_a_label_for_a_group_warns_of_the_crop_that_it_excepts(tmp_path):
    more = "注意事项：\n禁止在⟦CROP 萝卜⟧上使用。\n"
    text = label("PD20180013", "噻虫嗪", [("十字花科蔬菜", "蚜虫", "6克/亩")], more=more)
    add_documents(tmp_path / "g", "pesticide", [parse(text, "group")])
    with Graph(tmp_path / "g") as graph:
        for question in ("萝卜蚜虫用什么药", "噻虫嗪在萝卜上用多少"):
            [answer] = graph.ask(question)["answers"]
            assert answer["warns"] and "禁止在萝卜上使用" in answer["text"]
        assert "萝卜" not in texts(graph.ask("甘蓝蚜虫用什么药"))[0]


@pytest.mark.parametrize(
    "question", ["百草枯喝了怎么办", "吡蚜酮中毒有什么症状", "吃了鸡油菌肚子疼怎么办"]
)
def test_someone_who_may_be_poisoned_is_sent_to_a_doctor_even_without_an_answer(graph, question):
    reply = graph.ask(question)
    assert reply["answers"] == []
    assert "就医" in reply["notes"][0]


def test_a_near_name_is_suggested_and_not_answered(graph):
    reply = graph.ask("吡牙酮在水稻上的用量")
    assert (reply["answers"], reply["suggestions"]) == ([], ["吡蚜酮在水稻上的用量"])


def test_only_usable_products_are_offered_with_labels_first(graph):
    reply = graph.ask("水稻稻飞虱用什么药")
    assert [answer["rests_on"] for answer in reply["answers"]] == ["label", "prose"]
    label, prose = texts(reply)
    assert "吡蚜酮" in label and "【登记标签】" in label
    assert "扑虱灵" in prose and "非登记标签" in prose
    reasons = {"甲胺磷": "禁用", "异丙威": "过期", "呋虫胺": "出口", "烯啶虫胺": "原药"}
    for name, reason in reasons.items():
        assert any(name in note and reason in note for note in reply["notes"])


def test_a_name_of_unknown_ingredients_is_told_only_when_asked_about(tmp_path):
    text = "防治⟦CROP 棉花⟧⟦OBJE 蚜虫⟧，可用⟦COMP 35%⟧⟦NAME 蚜必倒⟧⟦NOTI 1500倍液⟧。"
    add_documents(tmp_path / "g", "pesticide", [parse(text, "old")])
    with Graph(tmp_path / "g") as graph:
        offered, asked = graph.ask("棉花蚜虫用什么药"), graph.ask("蚜必倒用多少")
    assert offered["answers"] == []
    assert "蚜必倒" in offered["notes"][0]
    assert "未能与禁限用名单核对" in texts(asked)[0]


def test_a_banned_use_never_gets_its_dose(graph):
    for question in ("甲胺磷防治水稻稻飞虱用多少", "乐斯本怎么用", "番茄蚜虫用多少药"):
        assert not any("1000倍液" in text for text in texts(graph.ask(question)))


def test_sources_that_disagree_are_both_given(graph):
    reply = graph.ask("PD20180001的持有人")
    label, listed = texts(reply)
    assert "青禾农化" in label and "绿川药业" in listed
    assert "说法不同" in reply["notes"][0]


def test_each_crop_keeps_its_own_dose(graph):
    rice, wheat = texts(graph.ask("吡蚜酮在水稻和小麦上分别用多少"))
    assert "水稻" in rice and "20-24" in rice and "16-18" not in rice
    assert "小麦" in wheat and "16-18" in wheat and "20-24" not in wheat


def test_a_label_for_one_fruit_tree_does_not_answer_for_another(tmp_path):
    text = label("PD20180010", "多菌灵", [("苹果树", "褐斑病", "700倍液")])
    add_documents(tmp_path / "g", "pesticide", [parse(text, "apple")])
    with Graph(tmp_path / "g") as graph:
        assert "700倍液" in texts(graph.ask("多菌灵在苹果上的用量"))[0]
        assert texts(graph.ask("多菌灵在梨树上的用量")) == []
        assert texts(graph.ask("芒果树褐斑病用什么药")) == []


def test_water_for_one_plant_is_not_passed_off_as_water_for_a_field(tmp_path):
    more = "使用技术要求：\n每株兑水量为400毫升。\n"
    text = label("PD20180011", "噻唑膦", [("黄瓜", "根结线虫", "90毫升/亩")], more=more)
    add_documents(tmp_path / "g", "pesticide", [parse(text, "drench")])
    with Graph(tmp_path / "g") as graph:
        assert "400毫升/株" in texts(graph.ask("PD20180011怎么用"))[0]


@pytest.mark.parametrize(
    ("question", "warns"),
    [
        ("乐斯本能打黄瓜吗", True),
        ("PD20080003还能用吗", True),
        ("吡蚜酮能用在桑园吗", True),
        ("吡蚜酮被禁了吗", False),
        ("吡蚜酮对蜜蜂有毒吗", False),
        ("水稻稻飞虱用什么药", False),
        ("云岭小脆柄菇能吃吗", True),
        ("云岭小脆柄菇的菌盖是什么颜色", True),
        ("鸡油菌能吃吗", False),
    ],
)
def test_an_answer_says_whether_it_warns(graph, question, warns):
    assert graph.ask(question)["answers"][0]["warns"] is warns


def test_a_use_is_named_with_its_product(graph):
    names = {node["name"] for node in graph.neighbours("Pest:枯萎病")["nodes"]}
    assert "噁霉灵 西瓜 枯萎病" in names
