/* The plan for scripts. Fields may be added; docs/formats.md lists them. */
#include "vendor/code.h"
#include "view/json.h"
#include "view/view.h"

enum { JSON_FORMAT = 1 };

static void write_notes(FILE *out, const char *key, const struct notes *notes, enum note_kind kind)
{
    const char *separator = "";

    fprintf(out, " \"%s\": [", key);
    for (unsigned i = 0; i < notes->count; i++) {
        if (notes->items[i].kind != kind)
            continue;
        fputs(separator, out);
        json_string(out, notes->items[i].text);
        separator = ", ";
    }
    fputs("],\n", out);
}

static void write_program(FILE *out, const char *name, const struct program *program)
{
    fputs(" \"program\": {\"name\": ", out);
    json_string(out, name);
    fputs(", \"targets\": [", out);
    for (unsigned i = 0; i < program->target_count; i++) {
        fputs(i ? ", " : "", out);
        json_string(out, program->targets[i].id);
    }
    fprintf(out, "], \"needs_xnack\": %s, \"cooperative\": %s},\n",
            targets_need_xnack(program) ? "true" : "false",
            program->cooperative ? "true" : "false");
}

/* Null for 0, which stands for "unknown" or "none". */
static void write_amount(FILE *out, const char *key, unsigned amount)
{
    if (amount > 0)
        fprintf(out, ", \"%s\": %u", key, amount);
    else
        fprintf(out, ", \"%s\": null", key);
}

static void write_gpu(FILE *out, const struct machine *machine, const struct placement *placement,
                      unsigned nth)
{
    const struct gpu *gpu = &machine->gpus[placement->gpus.at[nth]];
    char pci[PCI_TEXT_SIZE];

    fprintf(out, "{\"index\": %u, \"pci\": \"%s\"", gpu->index, pci_format(gpu_address(gpu), pci));
    write_amount(out, "cus", gpu->cus);
    fputs(", \"cu_mask\": ", out);
    if (placement_cu_mask(placement, nth))
        json_idset(out, placement_cu_mask(placement, nth));
    else
        fputs("null", out);
    write_amount(out, "mps_percent", placement->mps_percent);
    fputc('}', out);
}

static void write_rank(FILE *out, const struct machine *machine, const struct placement *placement)
{
    fprintf(out, "  {\"rank\": %u, \"cpus\": ", placement->rank);
    json_idset(out, &placement->cpus);
    fputs(", \"numa\": ", out);
    json_idset(out, &placement->nodes);
    fputs(", \"nic\": ", out);
    json_string(out, placement->nic == NO_NIC ? NULL : machine->nics[placement->nic].name);
    fputs(",\n   \"gpus\": [", out);
    for (unsigned nth = 0; nth < placement->gpus.count; nth++) {
        fputs(nth ? ", " : "", out);
        write_gpu(out, machine, placement, nth);
    }
    fputs("],\n   \"env\": {", out);
    for (unsigned i = 0; i < placement->variable_count; i++) {
        fputs(i ? ", " : "", out);
        json_string(out, placement->variables[i].name);
        fputs(": ", out);
        json_string(out, placement->variables[i].value);
    }
    fputs("}}", out);
}

bool view_json(FILE *out, const struct job *job, struct error *err)
{
    const struct facts *facts = job->facts;

    fprintf(out, "{\"format\": %d,\n", JSON_FORMAT);
    write_notes(out, "warnings", &job->notes, NOTE_WARNING);
    write_notes(out, "advice", &job->notes, NOTE_ADVICE);
    if (facts->settings->verbosity >= VERBOSITY_REASONS)
        write_notes(out, "reasons", &job->notes, NOTE_REASON);
    fputs(" \"unknowns\": ", out);
    json_string(out, facts->machine->unknowns);
    fputs(",\n", out);
    if (*facts->settings->argv)
        write_program(out, *facts->settings->argv, &facts->program);
    fputs(" \"ranks\": [\n", out);
    for (unsigned need = 0; need < job->problem.need_count; need++) {
        AUTO(placement) placement = {0};

        if (!placement_make(&placement, job, need, err))
            return false;
        fputs(need ? ",\n" : "", out);
        write_rank(out, facts->machine, &placement);
    }
    fputs("]}\n", out);
    return true;
}
