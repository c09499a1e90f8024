/* What a plan has to say besides the placement. */
#pragma once

#include "base/common.h"

enum note_kind {
    NOTE_REASON,  /* why a choice was made: shown by -vv */
    NOTE_ADVICE,  /* a setting that will undo the plan: shown by --plan and -vv */
    NOTE_WARNING, /* the rules could not be met: an error under --strict */
};

/* Who prints a warning, where that is not the rank of one need. */
enum {
    SPEAKER_NODE = UINT16_MAX + 1, /* one rank, for all */
    SPEAKER_SELF,                  /* the others may not have this fault, or not know of it */
};

struct note {
    enum note_kind kind;
    unsigned speaker; /* the need whose rank prints a warning, or one of the above */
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

/* Makes the notes from number `first` on this rank's own. */
void notes_claim(struct notes *notes, unsigned first);

/* The text of warning number `index`, or NULL. */
const char *notes_warning(const struct notes *notes, size_t index);

#define note_reason(notes, ...) notes_add(notes, NOTE_REASON, 0, __VA_ARGS__)
#define note_advice(notes, ...) notes_add(notes, NOTE_ADVICE, 0, __VA_ARGS__)
#define note_warning(notes, ...) notes_add(notes, NOTE_WARNING, SPEAKER_NODE, __VA_ARGS__)
