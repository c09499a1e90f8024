#include "base/notes.h"

#include "base/array.h"
#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void notes_add(struct notes *notes, enum note_kind kind, unsigned speaker, const char *format, ...)
{
    struct note note = {.kind = kind, .speaker = speaker};
    char text[sizeof note.text];
    va_list args;

    va_start(args, format);
    vsnprintf(text, sizeof text, format, args);
    va_end(args);
    text_escape(note.text, sizeof note.text, text);
    for (unsigned i = 0; i < notes->count; i++)
        if (strcmp(notes->items[i].text, note.text) == 0)
            return;
    struct note *added = ARRAY_APPEND(notes->items, notes->count, &(struct error){0});

    if (added)
        *added = note;
    else
        notes->incomplete = true;
}

void notes_claim(struct notes *notes, unsigned first)
{
    for (; first < notes->count; first++)
        notes->items[first].speaker = SPEAKER_SELF;
}

void notes_free(struct notes *notes)
{
    free(notes->items);
    *notes = (struct notes){0};
}

const char *notes_warning(const struct notes *notes, size_t index)
{
    for (unsigned i = 0; i < notes->count; i++)
        if (notes->items[i].kind == NOTE_WARNING && index-- == 0)
            return notes->items[i].text;
    return NULL;
}
