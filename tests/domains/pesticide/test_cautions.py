import pytest

from agriner.domains.evidence import plain

A, B = "⟦N 乐果⟧", "⟦N 辛硫磷⟧"


@pytest.mark.parametrize(
    "text",
    [
        f"过去常用⟦C 40%⟧{A}⟦D 1000倍液⟧防治，现已禁用。",
        f"⟦P 枣树⟧上喷{A}⟦D 500倍液⟧会产生药害。",
        f"喷{A}⟦D 500倍液⟧，会产生药害。",
        f"切莫用⟦C 40%⟧{A}拌种。",
        f"不推荐用{A}⟦D 1000倍液⟧。",
        f"茶园里千万不要打{A}。",
        f"国家明令禁止的农药有{A}。",
        f"防治⟦O 韭蛆⟧不\n得使用⟦C 40%⟧{A}。",
        f"禁用农药：\n1.{B}\n2.⟦C 40%⟧{A}⟦F 乳油⟧",
        f"在韭菜上灌{A}⟦D 1000倍液⟧是不允许的。",
        f"{A}⟦D 2公斤⟧撒施的做法是错误的。",
        f"错误做法：{A}⟦D 200倍液⟧喷高粱。",
        f"⟦P 桃树⟧上应尽量避开⟦C 40%⟧{A}⟦D 1000倍液⟧。",
        f"拒绝使用⟦C 40%⟧{A}。",
        f"尽量少用或不用{A}⟦D 2000倍液⟧。",
        f"花期切记别喷{A}⟦D 1000倍液⟧。",
        f"没有必要再打{A}⟦D 20克⟧。",
        f"高温时喷{A}⟦D 150倍液⟧容易烧叶。",
        f"某农户用{A}⟦D 200毫升⟧喷麦田，结果小麦全部枯死。",
        f"{A}每亩⟦D 30克⟧，兑水50公斤喷雾，不推荐。",
        f"{A}⟦D 20克⟧已基本失效，应暂停使用。",
        f"过去常用{A}⟦D 2公斤⟧，如今这类药已经不让用了。",
        f"可用{A}（已禁用）⟦D 1000倍液⟧。",
        f"{B}、{A}⟦D 1000倍液⟧严禁进入茶园。",
        f"不要使用{B}⟦D 800倍液⟧，或{A}⟦D 1000倍液⟧。",
        f"不要使用{B}，⟦C 40%⟧{A}⟦F 可湿性粉剂⟧。",
        f"禁用：{B}⟦D 800倍液⟧；{A}⟦D 1000倍液⟧。",
        f"以下农药禁止使用。\n（1）{B}\n（2）{A}⟦F 可湿性粉剂⟧⟦D 500倍液⟧",
        "农药名称\t禁用作物\n乐果\t蔬菜\n",
        "农药名称\t作物\t说明\n乐果\t蔬菜\t禁止使用\n",
    ],
)
def test_a_warning_gives_a_restriction_and_no_use(linked, text):
    records = linked(text)
    assert not any(record["uses"] for record in records)
    assert [bool(r["restrictions"]) for r in records if plain(r["name"]) == "乐果"] == [True]


@pytest.mark.parametrize(
    "text",
    [
        f"不必使用{A}⟦D 1000倍液⟧。",
        f"无需喷施{A}。",
        f"{A}⟦D 500倍液⟧对⟦O 霜霉病⟧没有效果。",
        f"用{A}⟦D 500倍液⟧防治效果较差。",
        f"⟦C 40%⟧{A}对家蚕毒性很高。",
        f"执法人员查获{A}⟦D 500公斤⟧。",
        f"{A}⟦D 100克/袋⟧，售价15元。",
        f"有人误用{A}⟦D 200毫升⟧喷麦田。",
        f"用{A}⟦D 500倍液⟧喷雾，会造成枣树落叶。",
    ],
)
def test_a_mistake_a_failure_or_a_report_is_no_use(uses, text):
    assert uses(text) == []


@pytest.mark.parametrize(
    "text",
    [
        f"百株蚜量超过500头时喷{A}⟦D 1000倍液⟧。",
        f"喷{A}⟦D 1000倍液⟧，会有效避免虫害。",
        f"喷{A}⟦D 1000倍液⟧不会产生药害。",
        f"喷{A}⟦D 1000倍液⟧效果不错。",
        f"喷{A}⟦D 1000倍液⟧可防止虫害造成落叶。",
        f"喷{A}⟦D 1000倍液⟧后⟦O 小菜蛾⟧会很快死亡。",
        f"喷{A}⟦D 1000倍液⟧，效果不好时再喷1次。",
        f"幼虫3龄以前用{A}⟦D 1000倍液⟧。",
        f"以下药剂不要混用。\n（1）{A}⟦D 1000倍液⟧",
        f"不要用高毒农药，{A}⟦D 1000倍液⟧效果好。",
        f"选用{A}⟦D 1000倍液⟧，而不是{B}⟦D 800倍液⟧。",
        f"把{B}⟦D 800倍液⟧换成{A}⟦D 1000倍液⟧。",
        f"以前用{B}⟦D 800倍液⟧，现在改用{A}⟦D 1000倍液⟧。",
        f"无需清园即可喷{A}⟦D 1000倍液⟧。",
        f"禁用农药：\n{B}\n可喷{A}⟦D 1000倍液⟧",
    ],
)
def test_words_that_only_look_like_a_warning_keep_the_use(uses, text):
    assert uses(text, "dose") == [("乐果", "1000倍液")]


def test_a_labels_overdose_is_no_dose(uses):
    text = "农药名称：乐果\n使用方法：⟦P 小麦⟧每亩⟦D 40毫升⟧。用量超过每亩⟦D 80毫升⟧，会产生药害。"
    assert uses(text, "dose") == [("乐果", "40毫升")]


def test_an_excepted_crop_is_a_restriction(linked):
    [record] = linked(f"{A}⟦D 1000倍液⟧可用于⟦P 果树⟧（⟦P 桃树⟧除外）。")
    crops = [[plain(each["crop"]) for each in record[key]] for key in ("uses", "restrictions")]
    assert crops == [["果树"], ["桃树"]]


def test_a_remedy_after_a_warning_does_not_take_the_pest_before_it(uses):
    text = f"防治⟦O 腐烂病⟧涂{B}；防治⟦O 蚜虫⟧不要用菊酯类，用{A}⟦D 1000倍液⟧。"
    assert ("乐果", "腐烂病") not in uses(text, "target")
