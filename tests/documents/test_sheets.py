import datetime

import pytest
import xlsxwriter
import xlwt

from benchmarks.sample_files import LABEL

FIRST, SECOND = "用吡虫啉1,000倍液喷雾，防治稻飞虱。", "发病初期喷洒三环唑；连喷两次。"
EXPECTED = [(FIRST, {"作物": "水稻", "省": "湖南"}), (SECOND, {"作物": "水稻", "省": "江西"})]
CLEAN = f'作物,省,防治方法\n水稻,湖南,"{FIRST}"\n水稻,江西,{SECOND}\n'
SEMICOLONS = f"作物;省;防治方法\n水稻;湖南;{FIRST}\n水稻;江西;{SECOND}\n"


def contents(docs):
    return [(doc.text, doc.fields) for doc in docs]


@pytest.fixture
def book(tmp_path):
    return xlsxwriter.Workbook(tmp_path / "a.xlsx")


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        SEMICOLONS,
        "sep=;\n" + SEMICOLONS,
        "病虫防治一览表\n\n" + SEMICOLONS,
        SEMICOLONS.replace(";", "\t"),
        "2024年病虫防治一览表,,\n单位：植保站,,日期：5月\n,,\n" + CLEAN,
        CLEAN.replace("\n", "\r\n,,\r\n\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", ",\n"),
        CLEAN.replace('"', ""),
        CLEAN.replace("\n水稻,江西", "\n作物,省,防治方法\n 水稻 , 江西"),
    ],
    ids=range(11),
)
def test_a_sheet_as_people_save_it_reads_as_a_clean_one(content, read):
    assert contents(read("a.csv", content)) == EXPECTED
    assert read.failures == []


def test_merged_cells_and_a_title_read_as_a_clean_sheet(book, read):
    sheet = book.add_worksheet("防治")
    sheet.merge_range("B2:D2", "病虫防治一览表")
    sheet.write_row("B4", ["作物", "省", "防治方法"])
    sheet.merge_range("B5:B6", "水稻")
    sheet.write_row("C5", ["湖南", FIRST])
    sheet.write_row("C6", ["江西", SECOND])
    book.close()
    docs = read("a.xlsx")
    assert contents(docs) == EXPECTED
    assert [(doc.id, doc.source.sheet, doc.source.row) for doc in docs] == [
        ("a.xlsx:防治:5", "防治", 5),
        ("a.xlsx:防治:6", "防治", 6),
    ]
    assert "病虫防治一览表" in read.notes[0]


def test_a_header_of_two_rows_is_one(book, read):
    sheet = book.add_worksheet()
    sheet.merge_range("A1:A2", "农药名称")
    sheet.merge_range("B1:C1", "用药量")
    sheet.write_row("B2", ["最低", "最高"])
    sheet.write_row("A3", ["吡虫啉", "8克", "12克"])
    book.close()
    assert read("a.xlsx")[0].text == "农药名称：吡虫啉\n用药量 最低：8克\n用药量 最高：12克"


def test_cells_read_as_excel_shows_them(book, read):
    sheet = book.add_worksheet()
    sheet.write_row("A1", ["含量", "用量", "次数", "有效期至", "孢子"])
    sheet.write("A2", 0.07, book.add_format({"num_format": 9}))
    sheet.write("B2", 20, book.add_format({"num_format": '0"克/亩"'}))
    sheet.write("C2", 2)
    sheet.write("D2", datetime.date(2030, 9, 17), book.add_format({"num_format": "yyyy-m-d"}))
    sheet.write_rich_string("E2", "1×10", book.add_format({"font_script": 1}), "8", "个/克")
    book.close()
    [doc] = read("a.xlsx")
    assert list(doc.fields.values()) == ["7%", "20克/亩", "2", "2030-09-17", "1×10⁸个/克"]


@pytest.mark.parametrize(
    ("code", "shown"),
    [
        ('0"%"', "25%"),
        ("0\\%", "25%"),
        ("0%", "2500%"),
        ('General"克/亩"', "25克/亩"),
        ('0_ "毫升"', "25毫升"),
        ("General", "25"),
    ],
)
def test_a_unit_in_the_number_format_is_read_and_only_a_true_percentage_is_scaled(
    code, shown, book, read
):
    sheet = book.add_worksheet()
    sheet.write("A1", "文本")
    sheet.write("A2", 25, book.add_format({"num_format": code}))
    book.close()
    assert [doc.text for doc in read("a.xlsx")] == [shown]


def test_an_old_workbook_keeps_percentages_and_merged_cells(tmp_path, read):
    old = xlwt.Workbook()
    sheet = old.add_sheet("表")
    sheet.write(0, 0, "农药名称")
    sheet.write(0, 1, "含量")
    sheet.write_merge(1, 2, 0, 0, "吡虫啉")
    for row, value in ((1, 0.25), (2, 0.025)):
        sheet.write(row, 1, value, xlwt.easyxf(num_format_str="0.0%"))
    old.save(str(tmp_path / "a.xls"))
    assert [doc.text for doc in read("a.xls")] == [
        "农药名称：吡虫啉\n含量：25%",
        "农药名称：吡虫啉\n含量：2.5%",
    ]


def test_a_stray_far_cell_is_refused_before_it_fills_the_memory(book, read):
    sheet = book.add_worksheet()
    sheet.write("A1", "文本")
    sheet.write("XFD1048576", "x")
    book.close()
    assert read("a.xlsx") == []
    assert "over the limit" in read.failures[0]


def test_a_label_typed_down_a_sheet_is_one_document(book, read):
    sheet = book.add_worksheet()
    for number, line in enumerate(LABEL.split("\n")):
        sheet.write_row(number, 0, line.split("\t"))
    book.close()
    assert [doc.text for doc in read("a.xlsx")] == [LABEL]


def test_a_chosen_column_need_only_be_in_one_sheet(book, read):
    book.add_worksheet("说明").write("A1", "由植保站整理。")
    book.add_worksheet("数据").write_column("A1", ["措施", SECOND])
    hidden = book.add_worksheet("草稿")
    hidden.write_column("A1", ["措施", FIRST])
    hidden.hide()
    book.close()
    assert [doc.text for doc in read("a.xlsx", columns=["措施"])] == [SECOND]
    assert (read.failures, len(read.notes)) == ([], 2)


def test_facts_beside_prose_are_read_with_it(read):
    [doc] = read("a.csv", f"id,农药名称,用药量,备注\nx1,吡虫啉,10克/亩,{SECOND}")
    assert (doc.id, doc.text) == ("x1", f"农药名称：吡虫啉\n用药量：10克/亩\n备注：{SECOND}")
    assert doc.fields == {"农药名称": "吡虫啉", "用药量": "10克/亩", "备注": SECOND}


@pytest.mark.parametrize(
    "rows",
    [
        [SECOND, "防治蚜虫", "喷施多菌灵。"],
        ["吡虫啉防治稻飞虱", "防治蚜虫", "25%多菌灵"],
        ["水稻,稻飞虱,10克/亩", "小麦,蚜虫,8克/亩"],
        ["水稻,稻飞虱", "小麦,蚜虫", "水稻,二化螟"],
        ["a1,防治稻飞虱", "a2,防治蚜虫"],
        ["吡虫啉,稻飞虱", "三环唑,稻瘟病"],
        ["水稻,稻飞虱", "水稻,二化螟"],
        ["吡虫啉,稻飞虱"],
        ["香菇,可食用", "毒鹅膏,有毒"],
        ["Morchella esculenta", "Amanita exitialis"],
        ["吡虫啉", "Bt", "三环唑"],
    ],
)
def test_a_sheet_without_a_header_loses_no_row(rows, read):
    docs = read("a.csv", "\n".join(rows))
    assert [doc.text for doc in docs] == [row.replace(",", "\t") for row in rows]


@pytest.mark.parametrize("header", ["中文名,寄主", "Pest,Host plant", "对象,用药量"])
def test_a_header_above_short_words_is_known_by_its_names(header, read):
    [doc] = read("a.csv", f"{header}\n稻飞虱,水稻")
    assert doc.fields == dict(zip(header.split(","), ["稻飞虱", "水稻"], strict=True))


def test_a_row_that_only_looks_like_a_header_is_quoted(read):
    read("a.csv", CLEAN)
    assert read.notes == []
    [doc] = read("a.csv", f"三环唑,喷雾\n多菌灵,{SECOND}")
    [note] = read.notes
    assert doc.source.row == 2
    assert "row 1: taken as the header" in note and "三环唑 喷雾" in note


def test_a_value_that_equals_its_columns_name_is_no_second_header(read):
    docs = read("a.csv", "名称,有毒\n毒鹅膏,有毒\n香菇,无毒")
    assert [doc.fields["名称"] for doc in docs] == ["毒鹅膏", "香菇"]


def test_columns_can_be_chosen(read):
    docs = read("a.csv", CLEAN, columns=["作物"], id_column="省")
    assert [(doc.id, doc.text) for doc in docs] == [("湖南", "水稻"), ("江西", "水稻")]
    assert read("a.csv", CLEAN, columns=["省", "作物"])[0].text == "省：湖南\n作物：水稻"
    assert read("a.csv", CLEAN, columns=["正文"]) == []
    assert "Its columns are: 作物, 省, 防治方法" in read.failures[0]


@pytest.mark.parametrize(
    ("row", "cause"),
    [('"没有结束,水稻\n另一行,小麦', "never closed"), ("1,000倍液,水稻", "more cells")],
)
def test_an_ambiguous_row_is_named_and_not_guessed(row, cause, read):
    assert [doc.text for doc in read("a.csv", f"文本,作物\n喷雾,小麦\n{row}")] == ["喷雾"]
    [failure] = read.failures
    assert "row 3" in failure
    assert cause in failure


def test_the_registration_list_is_a_document_a_row(shared_data, read):
    docs = read(shared_data / "pesticide/registrations/icama_list_1000.tsv")
    assert len(docs) == 1000
    assert len({doc.fields["农药名称"] for doc in docs}) == 417
    assert all(f"\n剂型：{doc.fields['剂型']}\n" in doc.text for doc in docs)
