/* A line of options, or a command, as words. No shell sees it, and nothing is expanded. */
#pragma once

#include "base/text.h"

/* Splits at blanks. A ' or " at the start of a word or after '=' keeps all together up to the next
 * of its kind. With `comments`, a word that starts with '#' ends the text. The words are
 * NULL-terminated, in one block for free(); NULL is a failure. */
char **words_split(struct text text, bool comments, struct error *err);
