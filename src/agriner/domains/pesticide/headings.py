"""The headings of a label, and the cutting of a text at them."""

import re
from functools import lru_cache
from typing import NamedTuple

from agriner.text.fold import fold
from agriner.text.patterns import any_of

SECTIONS = {
    "农药登记证号": "登记证号 登记证号码 农药登记证 农药登记号 登记证 登记号 临时登记证号",
    "登记证持有人": "登记证持有人名称 持有人 持证人 登记企业 登记单位",
    "农药名称": "产品名称 通用名称 通用名 中文通用名称 中文通用名 登记名称 药剂名称 品名",
    "商品名称": "商品名 商标 注册商标",
    "农药类别": "产品类别 农药类型 农药种类 类别",
    "剂型": "产品剂型 农药剂型 制剂类型",
    "总有效成分含量": "总含量 有效成分总含量 总有效成份含量",
    "毒性及其标识": "毒性 毒性及标识 毒性标识 毒性级别 毒性等级 毒性分级 产品毒性",
    "有效成分及其含量": "有效成分及含量 有效成分和含量 有效成分与含量 有效成分含量 有效成分 "
    "有效成分信息 有效成份及其含量 有效成份及含量 有效成份含量 有效成份 主要成分 成分 含量",
    "使用范围和使用方法": "使用范围及使用方法 使用范围与使用方法 使用范围和施用方法 使用范围和方法 "
    "使用技术和使用方法 使用技术及使用方法 使用技术与使用方法 制剂用药量信息 使用范围 使用方法 "
    "适用范围 登记范围 用法用量 用法与用量",
    "使用技术要求": "使用技术 技术要求 施药技术要求 使用要求 使用说明 技术要点",
    "产品性能": "产品性能(用途) 产品性能与用途 产品性能及用途 产品特点 性能特点 作用特点 产品说明",
    "注意事项": "使用注意事项 安全注意事项 注意事项及安全防护 安全防护 安全须知 警示",
    "中毒急救措施": "中毒急救 急救措施 中毒急救方法 中毒与急救 中毒症状及急救措施 "
    "中毒解救 急救处理 急救",
    "储存和运输方法": "贮存和运输方法 储存和运输 贮存和运输 储存与运输 贮存与运输 储存及运输 "
    "贮存及运输 储存与运输方法 贮存与运输方法 储存及运输方法 贮存及运输方法 储存运输 贮存运输 "
    "储存方法 贮存方法 储存条件 贮存条件 储运方法 贮运方法 储运 贮运 储存 贮存 贮藏 "
    "保存方法 贮藏运输 储运条件",
    "质量保证期": "保质期 产品质量保证期",
    "备注": "",
    "生产企业": "生产企业名称 生产厂家 生产商 生产单位 企业名称 厂家名称 厂家 制造商",
    "生产许可证号": "农药生产许可证号 生产批准证号 农药生产批准文件号 生产许可证(批准文件)号",
    "产品标准号": "产品标准证号 产品质量标准号 执行标准 执行标准号",
    "净含量": "净重 规格",
    "生产日期": "生产日期及批号 生产批号 批号",
    "联系方式": "地址 企业地址 生产地址 厂址 电话 联系电话 传真 邮编 网址",
    "核准日期": "首次批准日期 批准日期 登记日期 有效起始日",
    "重新核准日期": "",
    "有效期至": "登记有效期至 登记证有效期至 登记有效期 有效截止日 有效截止日期 到期日",
    "标签信息": "",
}
"""Each section's standard heading, in a label's usual order, with its other headings."""

USE_COLUMNS = {
    "crop": "作物/场所 作物 场所 作物或场所 作物名称 登记作物 适用作物 作物/范围 使用作物 使用场所",
    "barred": "禁用作物 禁用范围 限用作物 限用范围 禁止使用范围 敏感作物",
    "target": "防治对象 靶标 病虫害 病虫害名称 病害 虫害 防除对象 作用对象 调节作用 作用 用途",
    "dose": "用药量 制剂用药量 制剂用量 制剂量 用量 剂量 使用剂量 施用量 使用量 稀释倍数 亩用量 "
    "亩用药量 每亩用量 每亩用药量 有效成分用药量 有效成分用量 有效成份用药量 推荐用量",
    "method": "施用方式 施用方法 使用方法 使用方式 施药方法 施药方式 用药方法 用法 方法",
    "water": "用水量 兑水量 对水量 亩用水量 每亩用水量 亩兑水量 喷液量",
    "timing": "施药时期 使用时期 施药适期 防治适期 施用时期 用药时期",
    "wait": "安全间隔期",
    "applications": "每季最多使用次数 每季最多施药次数 每季最多次数 最多使用次数 施药次数 使用次数",
    "interval": "施药间隔 施药间隔期 用药间隔",
}
"""The headings of the use table's columns, by the field of a use that they fill.

`barred` holds the crops on which the product must not be used.
"""

_SECTION_OF = {word: name for name, words in SECTIONS.items() for word in (name, *words.split())}
_FIELD_OF = {word: name for name, words in USE_COLUMNS.items() for word in words.split()}
_HEADING = re.compile(
    "(?:" + any_of(_SECTION_OF, between=r"[ \r\n]{0,4}") + ")"
    r"(?P<close> *[】〗\]*]+ *:?| *:|(?= *(?:[\t\r\n]|$))| )"
)
_OPENING = re.compile(
    r"(?:^|(?<=[\t\r\n]))[ #]*(?:\(?[\d一二三四五六七八九十]{1,2}[、.)] *)?[【〖\[*■●◆★▶]* *\Z"
)
_DOSE_COLUMN = re.compile(
    r"(?:[每亩株穴桶水升原次\d]|公顷|[公千][斤克]|种子|制剂|商品|推荐|建议|常用|稀释|倍数|有效成[分份]"
    r"|用药?量|量){1,8}(?:使?用药?量|剂量|倍数)"
)
_BRACKETS = re.compile(r"\([^()]*\)|[\s:*]")


class Section(NamedTuple):
    """A heading that begins at `heading_start`, and its body from `start` to `end`."""

    name: str
    heading_start: int
    start: int
    end: int


@lru_cache(maxsize=1024)
def section_named(heading: str) -> str | None:
    """Return the standard heading that a cell or a column's name stands for."""
    return _SECTION_OF.get(_BRACKETS.sub("", fold(heading)))


@lru_cache(maxsize=1024)
def use_field_named(heading: str) -> str | None:
    """Return the field of a use that a column holds: `用药量（制剂量/亩）` is `dose`."""
    words = _BRACKETS.sub("", fold(heading))
    return _FIELD_OF.get(words) or ("dose" if _DOSE_COLUMN.fullmatch(words) else None)


def cut_sections(text: str) -> list[Section]:
    return sections_of(fold(text), 0, len(text))


def sections_of(text: str, start: int, end: int) -> list[Section]:
    """Return the sections of a folded text in their order. Each runs up to the next heading.

    A body has no blank at either end, and may be empty. A table's header row opens no section.
    """
    folded = text[start:end]
    headings = []
    for match in _HEADING.finditer(folded):
        word = "".join(folded[match.start() : match.start("close")].split())
        opening = _heading_start(folded, match, word)
        if opening is not None:
            headings.append((_SECTION_OF[word], start + opening, start + match.end()))
    if not headings:
        return []
    limits = [opening for _, opening, _ in headings[1:]] + [start + len(folded)]
    return [
        Section(name, opening, *strip(text, body, limit))
        for (name, opening, body), limit in zip(headings, limits, strict=False)
    ]


def strip(text: str, start: int, end: int) -> tuple[int, int]:
    """Return the bounds of `text[start:end]` without the blanks around it."""
    body = text[start:end]
    kept = body.strip()
    start += body.find(kept)
    return start, start + len(kept)


def _heading_start(folded: str, match: re.Match[str], word: str) -> int | None:
    """Return where the heading begins with its number or bracket, or None for a mere word."""
    at, close = match.start(), match["close"]
    opening = _OPENING.search(folded, max(0, at - 12), at)
    if close.strip():
        before = folded[at - 1 : at]
        if opening:
            return opening.start()
        if before in "【〖[":
            return at - 1
        # `对蜜蜂毒性：` and `苯甲酸盐含量：` only end like a heading.
        is_whole = before in " 。;,|" or len(word) > 3 or word == "剂型"
        return at if is_whole and ":" in close else None
    if opening is None:
        return None
    # In a header row, the cell before or after a heading is a heading too.
    previous = folded[max(0, opening.start() - 30) : opening.start()]
    beside = re.split(r"[\t\r\n]", previous[:-1])[-1:] if previous.endswith("\t") else []
    following = re.match(r"[ \t]+([^\s]+)", folded[match.start("close") : match.end() + 30])
    beside += following.groups() if following else ()
    if any(section_named(cell) or use_field_named(cell) or "英文" in cell for cell in beside):
        return None
    return opening.start()
