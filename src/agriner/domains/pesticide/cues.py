"""The words that keep a product from being a recommendation, by what they say of it."""

import re
from enum import Enum
from functools import lru_cache

_TO_USE = "(?=要?再?(?:[使施选]?用|[喷打]))"
_AT_FIRST = r"(?<![^,;。\n]..)(?=[^,;。]{0,12}[用喷打])"
_DAMAGE = (
    r"[^,;。的草虫菌]{0,8}?(?:落[叶果花]|[烧灼][苗叶根伤]|[死伤僵]苗|[枯烧]死|死亡|绝收|减产|畸形"
    r"|(?:抑制|影响)(?:出苗|发芽|生长))(?![的时期前后])"
)
_POOR = r"[也都已就却还并很较太极]{0,2}(?:差(?!异|不多)|甚微|不(?!错|亚于|低于|比|同))"
_SHUN = "避开(?![^,。;]{0,12}[时期天雨风温光午])"  # A product, rather than a time or the weather.


class Cue(Enum):
    """The first that fits counts. Each branch opens with a plain character, so `re` skips ahead."""

    LIMIT = (
        r"不[能得可宜要准应]?(?:超过|[高多大]于)|超(?<=[用药剂]量超|浓度超)过"
        r"|最[高大](?:使?用药?|剂)量"
    )
    COMPARISON = "替代|代替|取代|优于|高于|低于|好于|不如|而不是|而非"
    CHANGE = "换[成为]|改[成为]"
    ROTATION = "轮换|交替"
    TOXICITY = "高毒|剧毒|有毒|中毒|毒性[很较极]?[高大强]"
    RESISTANCE = "抗[药性]"
    HARM = (
        rf"会{_DAMAGE}|易(?<!不易){_DAMAGE}|结果{_DAMAGE}|导致{_DAMAGE}|造成{_DAMAGE}|引起{_DAMAGE}"
    )
    WRONG = "是(?:不[允许对行可]|被?严?禁|违[法规]|错误|很?危险)|不可取|不安全|罚款|处罚|拒收"
    FAILURE = (
        rf"无效(?!分蘖)|失效|没有?(?:效|用$|什么效|作用)|效果{_POOR}|防效{_POOR}|药效{_POOR}"
        r"|不管用|不起作用|打不[死住]|防不住|治不[了住]|售价"
    )
    REPORT = (
        "查[获处扣封]|没收|检出|误[服食]|残留[限量]|推销|兜售"
        rf"|以[前往]{_AT_FIRST}|过去{_AT_FIRST}|原[先来]{_AT_FIRST}"
    )
    EXCEPTION = "除外"
    BAN = (
        r"禁|不[能得可宜要准应该允许让用推建提适再]|不主张|不赞成|不支持|不鼓励|不合适|切莫|莫[用喷打]|勿|忌"
        r"|别(?<![分特个类区级]别)再?[用喷打和跟与]|杜绝|淘汰|取消|撤销|拒绝|放弃|暂停|未(?:经|取得)?登记"
        rf"|不[必需]{_TO_USE}|无[需须]{_TO_USE}|没有?必要|少用(?<![至最减]少用)|错误的?[做用]法"
        r"|不(?:使用|施用|选用|采用|喷|打)(?![药雾匀到])"
    )
    CARE = rf"避免|{_SHUN}|慎|误[用喷将把]|违[法规]|敏感|药害|停[用止]|限用|限制使用|相比"


# Groups would keep `re` from skipping ahead, so only a match is told apart.
_KINDS = re.compile("|".join(f"({cue.value})" for cue in Cue))
_CUES = list(Cue)
ANY_CUE = re.compile("|".join(cue.value for cue in Cue))

_FORBIDS = re.compile(
    rf"{_SHUN}|"
    r"[禁忌慎]用|禁止的|违[法规]|(?:禁|不[能得可宜要准应该允许推建提适再]|切莫|勿|忌|避免|杜绝|限制|暂停).*(?:[施使选采]用|用于|[用施]$|[喷混]|[用施]药|[飘漂]移|溅到)"
    r"|(?:不[能得可宜要准应该许让]|不建议|切莫|勿|别)再?[用打](?![水手物开])"
    r"|敏感(?!性|期)|(?<![不无])(?<!不易)(?<!不会)(?:产生|发生|造成|引起|出现|有).{0,2}药害"
    r"|不推荐|不提倡|淘汰|撤销|取消|[后下]茬.*不.种"
)
_NO_RESTRICTION = re.compile(
    r"超过|雨|大风|孕妇|哺乳|儿童|过敏|清洗|容器|他用|食用(?!菌)|饲用|吸烟|饮水|进食|连续使用|[收获]前\d"
    r"|不敏感|敏感性|加大|提高|(?:以免|防止|避免).{0,2}药害"
)
_MIXING = re.compile(r"[与和同跟].*(?:混|轮换|交替|同时|兑在|一起)|混[用合配施]")
MAY = "可(?![湿溶分杀])"
"""A pattern for the `可` that gives leave, which that of `可湿性粉剂` does not."""


def cue_at(text: str, at: int) -> Cue:
    """Return the kind of a match of `ANY_CUE`."""
    kind = _KINDS.match(text, at)
    assert kind and kind.lastindex
    return _CUES[kind.lastindex - 1]


@lru_cache(maxsize=4096)
def forbids(words: str, is_outright: bool, bans_crop: bool) -> bool:
    """Tell whether words warn against a use, as the weather or a user's safety does not."""
    is_against = is_outright or _FORBIDS.search(words)
    return bool(is_against and (bans_crop or not _NO_RESTRICTION.search(words)))


def is_about_mixing(words: str) -> bool:
    return bool(_MIXING.search(words))
