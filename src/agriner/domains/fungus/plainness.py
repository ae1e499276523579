"""The plain ways to say that a species is edible. The ways to hedge are endless, and these are few.

Clauses are folded, with `_` in place of names.
"""

import re

from agriner.domains.fungus.names import HAN

QUALITIES = (
    "[著着]名|知名|有名|闻名|驰名|名贵|珍贵|珍稀|稀有|优良|优质|优秀|上等|高档|高级|重要|主要|常见|传统|公认|[久享][负有]盛[名誉]"
    "|美味|味美|鲜美|可口|好吃|味道|风味|口感|独特|营养|丰富|肉质|肥厚|细嫩|脆嫩|蛋白质?|脂肪|保健|无毒"
    "|野生|天然|大型|大众|广泛|普遍|人工|栽培|商业|欢迎|喜[爱欢]|人们|经济|价值|药用|产量|特[有产]|盛产"
    "|世界|全球|[我中]国|国内外|[东西][南北]|[南北]方|地区|[低中高]温|[木草]腐|[腐共]生|菌根"
)
"""Words of praise, and others that limit nothing."""

_REGION = (
    "(?:[云湖河海华江]南|[湖河华]北|[广山华][东西]|[江陕]西|四川|贵州|福建|浙江|江苏|安徽|西藏|新疆|青海|甘肃"
    "|台湾|吉林|辽宁|黑龙江|内蒙古|长白山|青藏|[欧亚美]洲|欧美|日本|[当各本]地区?|[山林产]区|[草高]原|[亚热温]+带)"
    "[省人]?"
)
_PRAISE = (
    f"{QUALITIES}|{_REGION}|第.|[一两二三四几][种类大]|十分|非常|群众|消费者|发展|[较极很最颇富深受广好佳快高低大的性型上为和且而又]"
    "|菜肴|食药兼优|目前|近年来|开发|成功|前景|具有?|集食用?[、和与]?药用[于为]一体"
)
_SUBJECT = (
    rf"(?:_\([^()食吃]*\)|\(学名[^()]*\)|[^{HAN}?“\"]|[本该此这]一?[种菌菇品]|这(?=是)|蘑菇|它们?|其|[前后两二]者"
    r"|子实体|菌肉|据(?:文献)?记载|在[我中]国|同时|[等但而则也还亦又均都皆既])*+"
)
_AS_FOOD = "(?:药用?[、和与兼及]?食|食用?[、和与兼及]?药)(?:用|[兼两]用|同源)?|食用"
_CAN_BE_EATEN = (
    "(?:可以?|能够?|[适宜]合?|供)(?:供|[作做]为?|人们?|安全|放心|直接|[鲜生炒煮炖采]|药用[和及、])*"
    f"(?:{_AS_FOOD}|[食吃])"
)
_TASTE = "味道?|鲜?美|可口|无毒|肉质|细嫩|营养|丰富"
_KIND = "真菌|蘑菇|[菌菇蕈类]|珍品"
_TAIL = (
    rf"(?:{_PRAISE}|{_KIND}|[都也]|可?入药|之一|新?品种|与之相似"
    rf"|_\([^(){HAN}]*\)|[_与及、)”\" .])*+"
)
# Praise may stand before a noun, but `人工栽培的可食用` says which ones may be eaten.
_PLAIN = re.compile(
    rf"{_SUBJECT}(?:(?:{_TASTE}|[是且而、(])*+(?:{_CAN_BE_EATEN}|{_AS_FOOD})"
    rf"|(?:{_PRAISE}|(?<=[是为于科、])[{HAN}]{{1,5}}[科属]|[是为属于作_、(等])*+"
    rf"(?:{_CAN_BE_EATEN}|{_AS_FOOD})(?=(?:{_PRAISE})*(?:{_KIND}|_|与之相似))"
    rf"|具?有(?:[很较极]高|重要)的(?:营养[和、])?(?:{_AS_FOOD})价值){_TAIL}"
)
_DISH = "(?:[炒烧炖煮炸烤蒸烩煲涮鲜][食汤]?|[做作][汤菜馅]|[油清红爆][炸炒蒸烧炖]|凉拌)"
RECIPES = re.compile(
    f"(?:可以?|适[合宜于]{{1,2}})(?:用[于来])?(?![烧炖煮蒸]食?$){_DISH}(?:[、或和及]{_DISH})*(?:等(?:多种)?(?:做法|吃法)?)?"
)
"""A choice of ways to cook it, which sets no condition."""


def is_plain(clause: str) -> bool:
    """Whether a clause says `可食用` or `是著名的食用菌`, and no more."""
    return bool(_PLAIN.fullmatch(clause))
