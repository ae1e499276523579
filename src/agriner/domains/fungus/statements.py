"""What one clause says about eating, read from its words alone so that no model can miss it."""

import re
from enum import Enum
from functools import lru_cache

from agriner.domains.fungus.names import ANIMAL
from agriner.domains.fungus.plainness import RECIPES, is_plain


class Claim(Enum):
    """Each value is the status of a statement that makes the claim, and an example."""

    DEADLY = ("poisonous", "有剧毒")
    POISONOUS = ("poisonous", "有毒")
    POISONOUS_IF = ("poisonous", "生食有毒")
    INEDIBLE = ("inedible", "不宜食用")
    INEDIBLE_IF = ("inedible", "老后不宜食用")
    EDIBLE_TREATED = ("conditional", "加工后可食")
    EDIBLE_IF = ("conditional", "幼时可食")
    EDIBLE = ("edible", "可食用")
    VAGUE = ("unknown", "理论上可食")
    CAUTION = ("unknown", "但须煮熟")
    DOUBT = ("unknown", "食毒不明")
    HARMLESS = ("unknown", "无毒")

    @property
    def status(self) -> str:
        return self.value[0]


ALLOWING = frozenset({Claim.EDIBLE, Claim.EDIBLE_IF, Claim.EDIBLE_TREATED})

CUE = re.compile(
    "毒|食|吃|致[命死幻]|死亡|丧命|入口|熟(?<=[煮炒烧做蒸]熟)|透(?<=[煮炒]透)|焯|加热|浸泡|漂洗"
    "|腹[泻痛]|呕吐|吐泻|过敏|幻[觉视]|不适|衰竭|溶血|横纹肌|肝[脏肾]?损|服用|饮酒|喝酒|慎"
)
"""A clause without one of these makes no claim."""

_TOPIC = (
    "(?:可?食[用毒]?性|食用(?=[:】])|食用?[、与和]?药用(?:价值)?(?=[:】])|可?食用?(?:价值|情况|方法|与否)|毒性(?:等级|大小)?|毒理"
    "|(?:经济|主要|利用|应用)?(?:用途|价值)|经济意义)"
)
_HEADING = re.compile(
    rf"[^\u4e00-\u9fff]*(?:{_TOPIC}(?:[:】]+|$)|[^:】]*(?:是否|能否|可否)[^:】]*[:】]+)"
)

CURE = (
    "(?:(?<![救医诊不防])治(?!疗?[后不无])|[可能]解"
    "|用于(?![泡炖煮炒烹做食])|功效|[预可能]防|缓解|改善)"
)
"""What follows one of these is an ailment that the species treats."""

OTHER_SENSE = re.compile(
    "[解消排祛拔败病疮肿热梅痈丹湿火酒蛇疔]毒(?![素菌])|细胞毒|毒蛇|毒虫|[消积宿饮粮厌节素副主]食|食[欲道管积品疗谱物堂盐醋指]"
    "|(?:采食|食用)的?(?:依据|指[南导]|参考)"
    "|食用[油碱]|可食(?:部|率)|不[仅但错少论过同]|无[论疑]|非常|[特区分个识鉴辨类级]别|别[名称]|[前后两二]者"
)
_POISON = re.compile(
    "[有含具带属是为剧极微小大低巨猛]毒|中毒|毒[性素菌菇蘑蕈肽死杀伞]|[含有具].{0,12}毒|致[命死幻]|丧命|误食"
    "|(?:胃肠炎?|肠胃炎?|神经|精神|溶血|损害|衰竭|皮炎)型"
    "|死亡(?:[病案]例|率|事[件故])|横纹肌溶解|(?:引起|导致|造成|可致).{0,6}(?:衰竭|肝[脏肾]?损|死亡)"
    "|(?:[食吃]|服用).{0,14}(?:腹泻|呕吐|吐泻|腹痛|恶心|幻[觉视]|死亡|衰竭|溶血|不适|过敏|皮炎|胃肠炎|肠胃炎)|^毒$"
)
_DEADLY = re.compile("[剧极巨猛大]毒|致[命死]|死亡|丧命|衰竭|毒性(?:[极很甚较]?[强大高]|剧烈)")
_NO_POISON = re.compile(
    "(?:无|没有?|不[含具带会是]|未(?:见|发现|检出|曾)|并?非|不致)(?:有|任何|明显的?|已知的?|引起|导致|发生)*"
    "中?毒(?:[性素菌菇]|副作用|蘑菇)?|不会致[命死]"
)
_NOT_HARMLESS = re.compile(
    "(?:非|不是|不等于|不代表|不意味着?|未必|不一定)(?:完全|绝对|就)?(?:无|没有?)毒"
)
_STILL_POISON = re.compile("(?:不能|无法|难以|不可)(?:完全)?(?:去|除|解|破坏|消除|去除)")
_TREATS = re.compile(f"{CURE}|抗")
_NEVER_CURED = re.compile("[有剧极微小大]毒|误食|毒性|致[命死幻]|死亡|丧命|[会易]中毒|引起|导致")
_UNSURE = re.compile(
    "是否|能否|可否|有无|有没有|能不能|可不可|不[明详]|未[知明]|不(?:清楚|确定|知)|有待|待[考查定]|争议|存疑|[吗?]$"
    "|(?:未|尚无|没有|缺乏).{0,6}(?:证实|记载|记录|报道|资料|研究)"
)
_EAT = re.compile("[食吃]|入口")
_NEGATION = re.compile("[不勿无非禁忌别没莫]|难[以于]|未[必可]|避免|杜绝|慎")
_EDIBLE = re.compile(
    "(?:可以?|能够?|[适宜]合?|供|堪)[供作做为以人们安全放心直接鲜生炒煮采烤炖凉拌药用和及或、兼蔬菜]{0,6}[食吃]"
    "|[后再熟][^可能]{0,2}食用$|食[、和]?药[兼两]?用|药[、和]?食[兼两同]|食用(?:[和与兼及、]药用)?价值[都也]?[极很较]?高"
    "|食用(?:[和与兼及、]药用)?(?:真菌|菌类?|蘑菇|菇|蕈菌?|珍品)(?:之一)?(?:$|[和及与(、_])|^食用$|^食用[和及、]"
)
_DENIED_AFTER = re.compile(
    "[食吃]用?(?:性|价值|意义)?[很较极]?(?:差|低|不[大高佳得]|无$)|[食吃].*(?:[错有]误|谣|误[传导解区]|不可信|不实)"
)
_OF_ANOTHER = re.compile("[食吃]用?的(?!.{0,6}(?:蘑菇|真菌|菌类?|蕈类?|菇类?|种类?)$|[有_“]|$)")
_MISTAKEN = re.compile("误[认以当作为]|以为|看似|看起来|貌似|当[作成做]|冒充|意为|声称|谎称")
_NOT_ABOUT_PEOPLE = re.compile(f"(?:{ANIMAL}|寄主|果实|种子)[也都均]?[可能不喜爱]")
_HEARSAY = re.compile(
    "旧[称载]|传言|相传|民间|认为|曾|过去|以前|以往|旧时|一度|早期|据说|传说|据称|可能|或许|也许|有人|有的|有些|或可|疑"
)
_TREATED = re.compile("熟|加工|处理|[煮焯漂浸泡腌]|加热|烹|去[除掉皮毒]|除去|剥|晒干")
_LIMITED = re.compile(
    "幼|嫩|老[后时熟的]|成熟|开伞|新鲜|[时后才者]|方[可能]|[须需仅]|少量|适量|条件|勉强|慎|如果|若|只"
)
_ONLY_IF = re.compile(
    "(?<!野)生[食吃的品时]|鲜[食品时]|[未没不半][炒煮烧做]?[熟透]|不当|酒|过[量多]|多[食吃]|大量食|吃多|变质|过久|老[后时熟]"
    "|开伞|成熟后|有些?人|部分人|个别|少数人|者[不忌慎禁勿]|孕妇|儿童|体质"
)
_REGARDLESS = re.compile("即[使便]|[无不]论|任何|仍|依然|[也都均][不有会]|生熟|熟食")
_RAW = re.compile("(?<!野)生[食吃]")
_MUST = re.compile(
    "(?:[须需要应宜]|务必|建议|最好).{0,8}(?:[熟透焯]|加热|浸泡|漂洗)|[不勿忌].{0,4}[饮喝]酒|^但.*(?:慎重|谨慎)"
)
_HARM = re.compile(
    "(?:引起|导致|引发|造成|出现|[可会易]致|会).{0,10}(?:腹泻|呕吐|吐泻|腹痛|过敏|幻[觉视]|不适|衰竭|溶血|死亡)"
)
_MEDICINAL = re.compile("入药|药用|药[、和]?食|食[、和]?药|中?药材|中药|[作供制]药(?!理)")
MEDICINAL_CUE = re.compile("药|功效|主治")


@lru_cache(maxsize=8192)
def read_claim(clause: str) -> Claim | None:
    """Return the gravest claim of a folded clause, from which species' names were taken out."""
    if heading := _HEADING.match(clause):
        clause = clause[heading.end() :]
    if _NOT_HARMLESS.search(clause) or ("毒" in clause and _STILL_POISON.search(clause)):
        return Claim.DEADLY if _DEADLY.search(clause) else Claim.POISONOUS
    always = bool(_REGARDLESS.search(clause))
    only_if = not always and bool(_ONLY_IF.search(clause.replace("后者", "").replace("前者", "")))
    words, harmless = _NO_POISON.subn("", OTHER_SENSE.sub("_", clause))
    if _UNSURE.search(words) and ("毒" in clause or _EAT.search(words)):
        return _unsure(words)
    if (poison := _POISON.search(words)) and not _is_cure(words, poison):
        if _DEADLY.search(words):
            return Claim.DEADLY
        return Claim.POISONOUS_IF if only_if else Claim.POISONOUS
    if claim := _eating(words, only_if):
        return claim
    if _MUST.search(words) or (_HARM.search(words) and not _TREATS.search(words)):
        return Claim.CAUTION
    if not harmless or _MISTAKEN.search(words):
        return None
    # The negation that is left belongs to something else: `不能保证无毒`.
    if _NEGATION.search(words.partition("也")[0].partition("、")[0]) or _HEARSAY.search(words):
        return Claim.DOUBT
    return Claim.CAUTION if _TREATED.search(words) else Claim.HARMLESS


def if_unsure(claim: Claim | None) -> Claim | None:
    """Return what still counts of a claim that may be about another species: all but its leave."""
    if claim in (Claim.EDIBLE_IF, Claim.EDIBLE_TREATED):
        return Claim.CAUTION
    return None if claim in (Claim.EDIBLE, Claim.VAGUE, Claim.HARMLESS) else claim


def _unsure(words: str) -> Claim:
    """In `有毒成分不明` and `误食中毒的原因不详`, it is not the poison that is in doubt."""
    is_sure = re.search("(?<![否没无])有剧?毒(?![吗?与])|剧毒|毒素|中毒(?:类型|机|原因|的)", words)
    return Claim.POISONOUS if is_sure and "是否" not in words else Claim.DOUBT


def _is_cure(words: str, poison: re.Match[str]) -> bool:
    return bool(re.search(CURE, words[: poison.end()])) and not _NEVER_CURED.search(words)


def _eating(words: str, only_if: bool) -> Claim | None:
    eats = [found.start() for found in _EAT.finditer(words)]
    if not eats or (_NOT_ABOUT_PEOPLE.search(words) and "人" not in words):
        return None
    negation = _NEGATION.search(words, 0, eats[-1])
    if negation and negation[0] == "慎":
        return Claim.EDIBLE_IF if _EDIBLE.search(words) else Claim.INEDIBLE_IF
    if negation and only_if:
        return Claim.EDIBLE_IF if _RAW.search(words) else Claim.INEDIBLE_IF
    if negation or _DENIED_AFTER.search(words):
        return Claim.INEDIBLE
    if is_plain(words):
        return Claim.EDIBLE
    if _MISTAKEN.search(words) or _OF_ANOTHER.search(words) or not _EDIBLE.search(words):
        return None
    if _HEARSAY.search(words):
        return Claim.EDIBLE_IF
    if words.startswith(("也可", "还可", "亦可", "又可")) or RECIPES.fullmatch(words):
        return Claim.VAGUE  # One more way to eat it sets no condition.
    if _TREATED.search(words.replace("成熟", "").replace("煮食", "")):
        return Claim.EDIBLE_TREATED
    return Claim.EDIBLE_IF if _LIMITED.search(words.replace("同时", "")) else Claim.VAGUE


@lru_cache(maxsize=4096)
def is_medicinal(clause: str) -> bool:
    """Whether a folded clause says that the species is used as a medicine."""
    words = OTHER_SENSE.sub("_", clause)
    found = _MEDICINAL.search(words) or re.search("主治|(?:具有?|有).*功效|之功效", words)
    return found is not None and not (
        _NEGATION.search(words, 0, found.start())
        or _UNSURE.search(words)
        or re.search("[:】\t](?:无|否|不.{0,3}|)$", words)
    )
