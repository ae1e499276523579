"""Words that keep a plain statement from giving `edible`. They need not be understood.

Beside the statement, all that is not known to be description counts. Farther away, what speaks of
harm, gives an instruction, or touches on eating does. Texts are folded, with `_` for names.
"""

import re

from agriner.domains.fungus.names import HAN
from agriner.domains.fungus.plainness import QUALITIES, RECIPES
from agriner.domains.fungus.statements import CURE, OTHER_SENSE, read_claim

Place = tuple[int, int]

_MERITS = (
    "山珍|佳[肴品]|[上珍]品|名菜|美[食誉称]|誉为|特产|[畅产]销|销售|保护|价格|市场|出口|甜品|罐头|食材|喜食|历史|悠久"
    "|多糖|维生素|氨基酸|胶质|纤维|矿物质|微量元素|滋[补阴]|化痰|止[咳血]|[清润]肺|清热|健[脾胃]|益[气智肠]|安神"
    "|降低?(?:血[压脂糖]|胆固醇)|免疫|有益|预防|[功疗]效|食疗|抗[癌菌肿氧衰]"
)
_DESCRIBES = re.compile(
    rf"{QUALITIES}|{_MERITS}|[色形状味香脆嫩鲜药治盖柄褶肉孢林树木草季科属]|[厘毫微]米|[cmμ]m|子实体|个体|质地"
    r"|[生长产见]于|原产|产地|引[入进种]|采收|消化|用来[炒炖煮烧做]|[群散单丛簇]生|生[长境态]|分布|[省区]|驯化|采[食集]|活性|[又别俗学]名|称|名[为叫]|图版?\d|标本"
    f"|[温湿]度|菌类|好[气氧]|光[照线]|繁殖|菌丝|水分|晒干|制[成作]|相[似混近]|[类形]似|混淆|[与和似像]$|^又?像|比$|^.$|^[^{HAN}]*$"
    f"|生产|种植|干制|保[存鲜]|贮藏|^{RECIPES.pattern}$"
)
_CONTRAST = re.compile(
    "(?:但|却|然而|不过|可是|惟|唯|只是|其实|实[为则际])(?![^,;。]{0,6}(?:味|口感|质地|个体|较?小|产量|少见)|[与和]?$)"
)
_QUALIFIES = re.compile(
    "[须需忌禁]|勿(?!与)|不(?![错像黏粘变规等明仅但])|(?<![费爱好前后两二])者|则|的[另就要]|除外|例外|相反|停止"
    "|[食吃][后完]|[听据传]说|[说讲]$|如果|前提|为限|才|(?<!不)仅(?!次于|分布|见于|产于)|只[有限能]"
)
_SELECTS = re.compile(
    "[幼嫩][小嫩]?[时期的]|幼嫩|未[开成变]|新鲜时|的(?:个体|子实体|部[分位])?$|^[经用将把]"
    "|[撕剥削除刮切]去|去[除掉皮]"
    "|(?<![可或、])[晒烘晾]干|[腌焯]|前$|[以认]为$|推[测断]|[猜估][测计]|判断"
)
"""Before the statement, these say which ones, or after what: `撕去表皮，可食用`."""

_SYMPTOM = (
    "头[晕痛]|麻[木痹醉]|昏[迷睡]|疼痛|抽搐|痉挛|恶心|呕吐|腹[泻痛]"
    "|皮[疹炎]|过敏|幻[觉视]|溶血|血尿|黄疸|休克"
)
_HARM = (
    "危[险害及]|风险|隐患|有害|不安全|损害|(?<![打外])损伤(?![后时处变])|伤[害肝肾胃身]|致[癌畸]|刺激|副作用|不良反应"
    "|死[亡人]|要命|丧[命生]|出过?事|事故|[住入医]院|[就送]医|[抢急]救|重金属|放射性|超标|[镉砷汞铅铯肼氰]"
    "|(?:鬼伞|盖菇|盖伞|鹿花菌|丝膜菌|马鞍菌)[素酸]|鹅膏肽|蝇蕈|蕈碱|奥来|检出|有问题|安全性"
    "|(?:破坏|影响|麻痹|累及).{0,4}(?:红细胞|[肝肾心]脏?|神经|肌肉|呼吸)"
    "|poison|toxi[cn]|deadly|inedible|not edible"
)
_DOUBTED = (
    "禁[止售]|停售|下架|黑名单|疾控|监管|谣|误[区记传]|不正确|不实|推翻|过时|[异争]议|[存怀质可]疑|核实|定论|移出|删[去除]"
    "|未经?(?:评估|验证|证实|确认)|否定|不再|不[被予]?(?:推荐|提倡|建议)|鉴定有误|错误鉴定"
)
_CAUSES = "(?:[可易会能]致|诱发|引[起发]|导致|造成)(?![^,;。]{0,12}(?:腐|枯|病害|树|木|减产))"
"""Whatever it causes counts as harm, unless that is to wood or plants."""
_GRAVE = re.compile(f"{_HARM}|{_CAUSES}|{_DOUBTED}|{_SYMPTOM}")
_NO_HARM = re.compile(
    "(?:无|没有|未见)(?:任何|明显的?)?(?:毒?副作用|不良反应)"
    "|菌丝.{0,6}死亡|对(?:水分|[温湿]度|光|二氧化碳).{0,6}敏感"
)
_INSTRUCTS = re.compile(
    "(?<!根)须(?![根状])|(?<![必所供])需(?!求)|[忌勿]|不[宜要应]|不得(?!不)|不[可能][与和同]|务必|避免|小心|当心|警[惕告示]|切记|千万别|[别莫][采碰]"
    "|(?<![反适效供相对响])应(?![用有激])|一定要|过量|[炒煮烧做蒸][熟透]|[久复]煮|沸水|下锅|焯|丢弃|弃去|[倒扔]掉"
)
_OF_GROWING = re.compile(
    "栽培|培养|生长|发育|菌丝|出菇|萌发|湿度|光[照线]|通风|氧气|水分|[碳氮]源|养分|土壤|共生|采收|保[护存]|贮[藏存]"
    "|鉴[定别]|区[别分]|混淆|相混|显微|研究"
)
_OF_THE_BODY = re.compile(
    "[肠胃痛痒晕醉泻喘毙]|麻舌|[舌唇].{0,2}麻|肿(?![瘤大胀])|皮肤|心[跳悸]|[光过]敏|敏感|人[群体]|[令使]人|孕妇|儿童|婴|不利"
)
_BENEFITS = re.compile(
    f"{_MERITS}|[益健养补润消止镇利](?<!不利)|必需|吸收|[喜回]|腊肠|[肠胃]经|归.{1, 12}经"
)
_OF_EATING = re.compile("[毒食吃]")
_COMMENDS = re.compile(
    f"{_MERITS}|美味|味[美道]|鲜|可口|好吃|口感|风味|营养|健康|保健|价值|[方吃]法|食用?真?菌|药食|食药|采集?食|制[作成]|习惯|传统|著名"
)
_ANY_ALARM = re.compile(
    "|".join(kind.pattern for kind in (_GRAVE, _OF_THE_BODY, _INSTRUCTS, _OF_EATING))
)
_AILMENT = r"[^,;。!?\n\t但却食吃服有会可易致院医人者后现损]"
_CURED = re.compile(rf"{CURE}[^,;。!?\n\t但却]*+(?:,{_AILMENT}{{2,10}}+(?![^,;。!?\n\t]))*+")
_STILL_GRAVE = re.compile(f"{_DOUBTED}|死[亡人]|要命|[住入医]院|不安全|有害")
_LATER_SENTENCE = re.compile(r"。([^。!\n]{1,200})")
_REACH = 80
_CLAUSE = re.compile(r"[^,;。!?\n\t]+")
_SENTENCE = re.compile(r"[。!\n]*([^。!\n]{0,200})")
_CLAUSE_BEFORE = re.compile(r"([^,;。!?\n\t]{1,60})(?:[,;]|:\n)\Z")


def find_alarm(text: str, start: int, end: int) -> Place | None:
    """Return the first clause that speaks of harm or doubt, or of eating in unknown words."""
    if not _ANY_ALARM.search(text, start, end):
        return None
    uncured = _CURED.sub(_without_ailments, text[start:end])
    for clause in _CLAUSE.finditer(uncured):
        first, last = start + clause.start(), start + clause.end()
        # A clause may go on about another species: `勿与毒鹅膏混淆`.
        whole = _CLAUSE.match(text, first, last + _REACH)
        if whole and _ANY_ALARM.search(clause[0]) and _is_alarm(clause[0], whole[0]):
            return first, last
    return None


def _without_ailments(cure: re.Match[str]) -> str:
    """What a medicine treats is no harm that it does: `主治头晕，手足麻木`."""
    return cure[0] if _STILL_GRAVE.search(cure[0]) else re.sub("[^,]", " ", cure[0])


def _is_alarm(words: str, clause: str) -> bool:
    words = _NO_HARM.sub("_", words)
    if _GRAVE.search(words) or (_OF_THE_BODY.search(words) and not _BENEFITS.search(words)):
        return True
    words = OTHER_SENSE.sub("_", words)
    is_unread = bool(_OF_EATING.search(words)) and not read_claim(clause)
    if _INSTRUCTS.search(words) and (is_unread or not _OF_GROWING.search(clause)):
        return True
    return is_unread and ("毒" in words or not _COMMENDS.search(clause))


def is_limit(words: str) -> bool:
    """Whether a note such as `仅幼时` would limit a statement that it stood beside."""
    return bool(_QUALIFIES.search(words) or _SELECTS.search(words))


def find_reservation(text: str, statement: Place, bounds: Place) -> Place | None:
    """Return the first words beside a statement that are not known to be mere description."""
    (start, end), (floor, limit) = statement, bounds
    before = _CLAUSE_BEFORE.search(text, max(floor, start - 62), start)
    if before and _SELECTS.search(before[1]) and not read_claim(before[1]):
        return before.span(1)
    stop = end if text[end : end + 1] in "。!\n" else _sentence(text, end, limit)[1]
    near = [before.span(1)] if before else []
    near += [clause.span() for clause in _CLAUSE.finditer(text, end, stop)]
    near.append(following := _sentence(text, stop, limit))
    place = following[1]
    while place < stop + _REACH and (later := _LATER_SENTENCE.match(text, place, limit)):
        near.append(later.span(1))
        place = later.end()
    for first, last in near:
        words = text[first:last]
        is_qualified = _CONTRAST.match(words) or (last <= stop and _QUALIFIES.search(words))
        if (is_qualified or not _DESCRIBES.search(words)) and not read_claim(words):
            return first, last
    return None


def _sentence(text: str, start: int, limit: int) -> Place:
    found = _SENTENCE.match(text, start, limit)
    return found.span(1) if found else (limit, limit)
