import pytest

from agriner.domains.evidence import plain
from agriner.domains.pesticide.sheet import dose_in_words

HEAD = "农药名称：乐果\n"
HEADER = "作物\t防治对象\t用药量\t施用方式\n"
FIRST = "小麦\t蚜虫\t20克/亩\t喷雾\n"


def rows(records):
    return [
        (
            plain(record["name"]),
            plain(use["crop"]),
            plain(use["target"]),
            dose_in_words(use["dose"]),
        )
        for record in records
        for use in record["uses"]
    ]


@pytest.mark.parametrize(
    "table",
    [
        f"{HEADER}{FIRST}黏虫\t30克/亩\t喷雾",
        f"{HEADER}{FIRST}黏虫\t30克/亩\t喷雾".replace("\t", " "),
        f"{HEADER}{FIRST}小麦\t黏虫\t30克/亩".replace("\t", " "),
        f"{HEADER}{FIRST}同上\t黏虫\t30克/亩\t〃".replace("\t", "，"),
        "作物\t小麦\t小麦\n防治对象\t蚜虫\t黏虫\n用药量\t20克/亩\t30克/亩\n",
        "作物\t防治对象\t有效成分用量\t制剂用量\n"
        "小麦\t蚜虫\t8克/亩\t20克/亩\n小麦\t黏虫\t12克/亩\t30克/亩",
        "作物\t防治对象\t用药量\t\n\t\t有效成分\t制剂\n"
        "小麦\t蚜虫\t8克/亩\t20克/亩\n小麦\t黏虫\t12克/亩\t30克/亩",
    ],
)
def test_each_dose_stays_in_its_row_and_column(linked, table):
    assert rows(linked(HEAD + table)) == [
        ("乐果", "小麦", "蚜虫", "20克/亩"),
        ("乐果", "小麦", "黏虫", "30克/亩"),
    ]


@pytest.mark.parametrize(
    ("heading", "cell", "shown", "water"),
    [
        ("用药量（克/100千克种子）", "30-45", "30-45g/100kg种子", ""),
        ("稀释倍数", "1500", "1500倍", ""),
        ("每桶水（15升）用量", "10毫升", "10毫升/桶水", ""),
        ("用药量（制剂量/亩）", "10毫升兑水15升", "10毫升", "15升"),
        ("亩用量\t用水量", "10毫升\t30升", "10毫升/亩", "30升"),
    ],
)
def test_a_dose_is_shown_with_its_unit_and_its_water(linked, heading, cell, shown, water):
    [record] = linked(f"{HEAD}作物\t防治对象\t{heading}\n小麦\t蚜虫\t{cell}")
    dose = record["uses"][0]["dose"]
    assert (dose_in_words(dose), plain(dose["water"])) == (shown, water)


@pytest.mark.parametrize(
    "text",
    [
        f"{HEAD}作物\t防治对象\t用药量\t备注\n甘蓝\t蚜虫\t20克/亩\t已撤销登记，禁止使用",
        f"{HEAD}本品不得用于下列作物：\n作物\t防治对象\t用药量\n甘蓝\t蚜虫\t20克/亩",
        "药剂\t作物\t用量\t说明\n乐果\t甘蓝\t20克/亩\t蔬菜上禁止使用",
        "不推荐使用的药剂\n药剂\t作物\t原用量\n乐果\t甘蓝\t20克/亩",
        "禁用农药\t作物\t用量\n乐果\t甘蓝\t20克/亩",
        f"{HEAD}禁用作物：⟦P 甘蓝⟧\n",
    ],
)
def test_a_forbidden_row_is_a_restriction_and_no_use(linked, text):
    records = linked(text)
    assert rows(records) == []
    assert "甘蓝" in {plain(entry["crop"]) for entry in records[-1]["restrictions"]}


@pytest.mark.parametrize(
    ("heading", "cell", "crops"), [("禁用作物", "甘蓝", ["甘蓝"]), ("备注", "花期禁用", [""])]
)
def test_a_remark_limits_a_row_without_ending_it(linked, heading, cell, crops):
    [record] = linked(f"药剂\t防治对象\t用量\t{heading}\n乐果\t蚜虫\t20克/亩\t{cell}")
    assert rows([record]) == [("乐果", "", "蚜虫", "20克/亩")]
    assert [plain(entry["crop"]) for entry in record["restrictions"]] == crops


@pytest.mark.parametrize(
    ("heading", "cell", "dose", "expected"),
    [
        ("禁用农药\t替代农药", "毒死蜱\t噻虫胺", "9克", [("噻虫胺", "9克")]),
        ("有效成分", "噻虫胺", "9克", [("噻虫胺", "9克")]),
        ("药剂", "噻虫胺或吡虫啉", "9克", [("噻虫胺", "9克"), ("吡虫啉", "9克")]),
        ("药剂", "噻虫胺或吡虫啉", "9克或5克", [("噻虫胺", "9克"), ("吡虫啉", "5克")]),
        ("药剂", "5%噻虫胺+10%吡虫啉", "9克+5克", [("5%噻虫胺+10%吡虫啉", "9克+5克")]),
    ],
)
def test_a_rows_dose_goes_to_the_product_that_it_advises(uses, heading, cell, dose, expected):
    assert uses(f"防治对象\t{heading}\t用量\n韭蛆\t{cell}\t{dose}", "dose") == expected
