"""A record as rows of a sheet, one for each use, under the headings that a label has."""

from collections.abc import Iterable, Iterator
from typing import Any

from agriner.domains.display import PLACE_COLUMNS
from agriner.domains.evidence import Record, Value, plain

COLUMNS = (
    *("农药名称", "含量", "剂型", "作物/场所", "防治对象", "用药量", "禁限用", "禁限用说明"),
    *("用量下限", "用量上限", "用量单位", "用量基准", "兑水量", "混用", "施用方式", "施药时期"),
    *("安全间隔期", "施药间隔", "施药次数", "限制", "参见", "有效成分", "标准名称", "登记证号"),
    *("登记类型", "登记证持有人", "农药类别", "毒性", "有效期至", "中毒急救措施", "储存和运输方法"),
    "依据",
    *PLACE_COLUMNS,
)

CHINESE = {
    "banned": "禁用",
    "restricted": "限用",
    "unresolved": "名称未能识别，未核查",
    "not listed": "未列入名录",
    "product": "制剂",
    "active ingredient": "有效成分",
    "ordinary": "普通登记",
    "household": "卫生用",
    "export only": "仅限出口",
    "technical material": "原药或母药",
    "label": "标签",
    "registration": "登记信息",
    "prose": "资料（非标签）",
}
"""The words for a record's fixed values."""


def rows(record: Record) -> Iterator[list[Any]]:
    """A record without uses still gets a row."""
    source = record["source"] or {}
    toxicity, expiry = record["toxicity"], record["valid_until"]
    product = [plain(record[key]) for key in ("name", "content", "form")]
    rest = [
        _joined(restriction["statement"] for restriction in record["restrictions"]),
        _joined(record["see_also"]),
        "；".join(
            f"{plain(i['name'])} {plain(i['content'])}".strip() for i in record["ingredients"]
        ),
        "、".join(record["actives"]),
        plain(record["number"]),
        CHINESE.get(record["kind"]),
        plain(record["holder"]),
        plain(record["category"]),
        "未读取（图片）" if toxicity and toxicity.get("unread") else plain(toxicity),
        expiry and (expiry["date"] or plain(expiry)),
        _joined(record["first_aid"]),
        _joined(record["storage"]),
        CHINESE[record["rests_on"]],
        record["id"],
        *(source.get(key) for key in ("file", "sheet", "row", "page")),
        record["start"],
        record["end"],
    ]
    for use in record["uses"] or [record]:
        dose = use.get("dose") or {}
        yield [
            *product,
            plain(use["crop"]),
            plain(use["target"]),
            dose_in_words(dose),
            CHINESE.get(use["ban"]),
            "；".join(note["note"] for note in use["ban_notes"]),
            *(dose.get(key) for key in ("min", "max", "unit")),
            CHINESE.get(dose.get("basis") or ""),
            plain(dose.get("water")),
            "；".join(map(_partner, use.get("mixed_with", ()))),
            *(
                plain(use.get(key))
                for key in ("method", "timing", "wait", "interval", "applications")
            ),
            *rest,
        ]


def dose_in_words(dose: Value | None) -> str:
    """Return a dose with what it is per and what it is of: `有效成分2g/亩`."""
    if not dose:
        return ""
    words = f"混合后{plain(dose)}" if dose.get("of_mixture") else plain(dose)
    if words[-1].isdigit() and dose["unit"] and "/" not in words and "／" not in words:
        # The unit of a bare figure stands in its column's heading.
        words += dose["unit"].partition("/")[0]
    if dose["per"] == "种子重量":
        words = words if "种" in words else f"种子重量的{words}"
    elif dose["per"] and "/" not in words and "／" not in words:
        words += f"/{dose['per']}"
    return (
        f"有效成分{words}"
        if dose["basis"] == "active ingredient" and "有效" not in words
        else words
    )


def _partner(partner: Value) -> str:
    product = "".join(plain(value) for value in (partner["content"], partner, partner["form"]))
    return f"{product} {dose_in_words(partner['dose'])}".strip()


def _joined(values: Iterable[Value]) -> str:
    return "；".join(dict.fromkeys(map(plain, values)))
