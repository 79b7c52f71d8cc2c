"""English words that seldom carry an accent, by class."""

WORD_CLASSES = {
    "determiner": "a an the this that these those some any each every no another both all",
    "preposition": "of in on at to for from by with as into upon over about than through after before",
    "conjunction": "and but or nor if so because while though",
    "pronoun": "i you he she it we they me him her us them there",
    "possessive": "my your his its our their",
    "auxiliary": "am is are was were be been have has had do does did will would can could may might "
    "shall should must",
    "question_word": "who what where when why how which whose",
}
CLASS_OF = {word: name for name, words in WORD_CLASSES.items() for word in words.split()}
