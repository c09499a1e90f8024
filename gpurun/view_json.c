/* The plan for scripts. Fields may be added; docs/planning.md lists them. */
#include "json.h"
#include "plan/placement.h"
#include "view.h"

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
            program_needs_xnack(program) ? "true" : "false",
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

static void write_gpu(FILE *out, const struct placement *placement, unsigned nth)
{
    const struct gpu *gpu = plan_gpu(placement->plan, placement->row, nth);
    char pci[PCI_TEXT_SIZE];
    struct idset cus;

    fprintf(out, "{\"index\": %u, \"pci\": \"%s\"", gpu->index, pci_format(gpu_address(gpu), pci));
    write_amount(out, "cus", gpu->cus);
    fputs(", \"cu_mask\": ", out);
    if (placement_cu_mask(placement, nth, &cus))
        json_idset(out, &cus);
    else
        fputs("null", out);
    write_amount(out, "mps_percent", placement->mps_percent);
    fputc('}', out);
}

static void write_rank(FILE *out, const struct placement *placement)
{
    const struct plan *plan = placement->plan;
    unsigned nic = plan->rows[placement->row].nic;

    fprintf(out, "  {\"rank\": %u, \"cpus\": ", placement->rank);
    json_idset(out, &placement->cpus);
    fputs(", \"numa\": ", out);
    json_idset(out, &placement->nodes);
    fputs(", \"nic\": ", out);
    json_string(out, nic == NO_NIC ? NULL : plan->facts.machine->nics[nic].name);
    fputs(",\n   \"gpus\": [", out);
    for (unsigned nth = 0; nth < plan->gpus_per_row; nth++) {
        fputs(nth ? ", " : "", out);
        write_gpu(out, placement, nth);
    }
    fputs("],\n   \"env\": {", out);
    for (unsigned i = 0; i < placement->setting_count; i++) {
        fputs(i ? ", " : "", out);
        json_string(out, placement->settings[i].name);
        fputs(": ", out);
        json_string(out, placement->settings[i].value);
    }
    fputs("}}", out);
}

bool view_json(FILE *out, const struct plan *plan, struct view_style style, struct error *err)
{
    fprintf(out, "{\"format\": %d,\n", JSON_FORMAT);
    write_notes(out, "warnings", &plan->notes, NOTE_WARNING);
    write_notes(out, "advice", &plan->notes, NOTE_ADVICE);
    if (style.reasons)
        write_notes(out, "reasons", &plan->notes, NOTE_REASON);
    fputs(" \"unknowns\": ", out);
    json_string(out, plan->facts.machine->unknowns);
    fputs(",\n", out);
    if (style.program_name)
        write_program(out, style.program_name, plan->facts.program);
    fputs(" \"ranks\": [\n", out);
    for (unsigned row = 0; row < plan->row_count; row++) {
        AUTO(placement) placement = {0};

        if (!placement_make(&placement, plan, row, err))
            return false;
        fputs(row ? ",\n" : "", out);
        write_rank(out, &placement);
    }
    fputs("]}\n", out);
    return true;
}
