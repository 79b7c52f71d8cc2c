"""Telling when an English voice is given a text that is not English."""

import re
import unicodedata
from collections import Counter

from articulatory.core.errors import InputError
from synth.text.lexicon import built_in_lexicon
from synth.text.morphology import derive
from synth.text.rules.rule import table, words
from synth.text.user_lexicon import UserLexicon

SAMPLE = 300  # words
# By the first word of a letter's name in Unicode: the script, and its most spoken language.
SCRIPTS = table(
    "CJK: Chinese zh; HIRAGANA KATAKANA: Japanese ja; HANGUL: Korean ko; CYRILLIC: Cyrillic ru; GREEK: "
    "Greek el;"
    "ARABIC: Arabic ar; HEBREW: Hebrew he; DEVANAGARI: Devanagari hi; THAI: Thai th; GEORGIAN: Georgian ka"
)
# Frequent words. The English ones are those that are frequent in none of the others.
ENGLISH = words(
    "the and that this these those with you your it it's are were have has be been not for from they she his "
    "what which who how there would can my our at by but or if said say says means word"
)
FREQUENT = {
    "German de": "der die das und ist nicht ich ein eine einen sie es wir mit zu auf für von den dem "
    "sind wie "
    "geht dir ihnen bin habe guten bitte danke sehr heute mein meine im auch aber wo",
    "French fr": "le la les un une des et est je tu il elle nous vous pas ne de du que qui dans pour "
    "avec sur "
    "ce c'est suis très bonjour merci comment au mon où ça tout",
    "Spanish es": "el la los las un una y es está de del que en por para con se su muy yo cómo qué estás "
    "hola "
    "gracias buenos días dónde soy mi pero tengo",
    "Italian it": "il lo la gli le un una e è di che non per con sono come del della io ciao grazie "
    "buongiorno molto questo mi oggi stai sul",
    "Portuguese pt": "o os um uma e é de da que não para com em eu você está muito olá obrigado bom como "
    "meu tudo",
    "Dutch nl": "de het een en ik je niet van dat op zijn met voor hoe gaat mijn dit goed wij naar ben",
    "Swedish sv": "och är jag det en ett att inte på som med du hur vi för har hej tack",
    "Danish da": "og er jeg det en et ikke på som med du hvordan vi til har hej tak",
    "Polish pl": "nie się jest na że jak z w czy dzień dobry dziękuję jestem bardzo mam",
    "Czech cs": "je se na že jak jsem ale dobrý den děkuji není mám",
    "Turkish tr": "bir ve bu için çok ben sen ne değil merhaba nasılsın ile bugün",
    "Finnish fi": "ja ei se että minä sinä olen hyvää kiitos mitä tämä",
    "Indonesian id": "yang dan di ini itu saya tidak dengan untuk apa selamat terima kasih",
    "Vietnamese vi": "và là của tôi không có bạn xin chào một này rất",
}
_CURE = "Choose a voice for its language with --language{}; `tonguesynth voices` lists them."


def refuse_script(foreign: str, own_letters: int) -> None:
    """Raise if these letters, which have no reading, outweigh those that have one."""
    wide = sum(unicodedata.east_asian_width(letter) == "W" for letter in foreign)  # each is a syllable
    if len(foreign) + wide <= own_letters:
        return
    scripts = Counter(unicodedata.name(letter, "other").split()[0] for letter in foreign[:1000])
    script = "HIRAGANA" if scripts["HIRAGANA"] else scripts.most_common(1)[0][0]
    if script in ("LATIN", "MODIFIER"):
        raise InputError(
            f"This voice speaks English, and cannot read {foreign[:20]!r}. Put IPA between slashes, as "
            f"in /ʃ/. " + _CURE.format("")
        )
    name, _, code = SCRIPTS.get(script, script.title()).partition(" ")
    cure = _CURE.format(f", as in --language {code}" if code else "")
    raise InputError(f"This voice speaks English, and the text is mostly in {name} script. {cure}")


def check_english(text: str, own: UserLexicon) -> list[str]:
    """Refuse what is plainly another language. Where that is in doubt, give a notice."""
    written = re.findall(r"[^\W\d_]+(?:'[^\W\d_]+)?", text)
    written = written[:: len(written) // SAMPLE + 1]
    english = sum(word.lower() in ENGLISH for word in written)
    if len(written) < 2 or english > 0.15 * len(written):
        return []
    lexicon, frequent = built_in_lexicon("us"), {name: words(listed) for name, listed in FREQUENT.items()}
    known, unknown = [], []
    for word in written:
        lower = word.lower()
        entry = lexicon.get(lower) or (lower.isascii() and derive(lower, lexicon.get, "us", 1))
        is_name = (
            word[0].isupper()
            and (entry or word.isupper())
            and not any(lower in each for each in frequent.values())
        )
        if own.get(word) or (entry and entry.common):
            known.append(lower)
        elif not is_name:
            unknown.append(lower)
    hits = {name: len(listed.intersection(known + unknown)) for name, listed in frequent.items()}
    language = max(hits, key=hits.__getitem__)
    count, (name, code) = len(known + unknown), language.split()
    if (
        hits[language] >= max(2, english + 1)
        and count >= 3
        and len(unknown) >= max(0.35 * count, 1 + (hits[language] < 3))
    ):
        raise InputError(
            f"This voice speaks English, and the text looks like {name}. "
            f"{_CURE.format(f', as in --language {code}')} To read it as English, give --language en."
        )
    share = (0.6, 0.5, 0.3)[min(hits[language], 2 if count > 2 else 1)]
    if count >= 2 and sum(len(word) > 2 for word in unknown) >= share * count:
        return [f"This voice speaks English, and knows few of these words. {_CURE.format('')}"]
    return []
