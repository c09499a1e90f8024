/* What a plan has to say besides the placement. */
#pragma once

#include "base/common.h"

enum note_kind {
    NOTE_REASON,  /* why a choice was made: shown by -vv */
    NOTE_ADVICE,  /* a setting that will undo the plan: shown by --plan and -vv */
    NOTE_WARNING, /* the rules could not be met: an error under --strict */
};

struct note {
    enum note_kind kind;
    unsigned speaker; /* the row that prints a warning, so that a node prints it once */
    char text[400];   /* printable, without a full stop */
};

struct notes {
    struct note *items;
    unsigned count;
    bool incomplete; /* memory ran out */
};

/* A note whose text is already there is dropped. */
void notes_add(struct notes *notes, enum note_kind kind, unsigned speaker, const char *format, ...)
    PRINTF(4);
void notes_free(struct notes *notes);

/* The text of warning number `index`, or NULL. */
const char *notes_warning(const struct notes *notes, size_t index);

#define note_reason(notes, ...) notes_add(notes, NOTE_REASON, 0, __VA_ARGS__)
#define note_advice(notes, ...) notes_add(notes, NOTE_ADVICE, 0, __VA_ARGS__)
#define note_warning(notes, ...) notes_add(notes, NOTE_WARNING, 0, __VA_ARGS__)
