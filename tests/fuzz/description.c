/* Fuzzes gpurun's own reading of a machine file, and the plan and the views made from the result.
 * hwloc's parser is not the subject, so each line of the input becomes one well-formed element:
 *
 *     NAME VALUE    an <info> of the root, or of the OS device before it
 *     pci TEXT      a PCI device; the text's bytes choose its address and kind
 *     os NAME       an OS device below that PCI device */
#include "fuzz.h"

#include "machine/readers.h"
#include "view/view.h"

#define SETS(cpus)                                                                                 \
    " cpuset=\"" cpus "\" complete_cpuset=\"" cpus "\" nodeset=\"0x1\" complete_nodeset=\"0x1\""
#define CPU(number, cpus) "<object type=\"PU\" os_index=\"" number "\"" SETS(cpus) "/>"

static void write_value(FILE *out, struct text text)
{
    for (size_t i = 0; i < text.length; i++)
        fputc(text.start[i] && !strchr("\"<>&", text.start[i]) ? text.start[i] : '_', out);
}

static void write_pci(FILE *out, struct text text)
{
    static const char *const kinds[] = {"0380 [1002:7408]", "0302 [10de:2335]", "1200 [1002:74a0]",
                                        "0207 [15b3:1013]"};
    uint8_t bytes[2] = {0};

    for (size_t i = 0; i < MIN(text.length, sizeof bytes); i++)
        bytes[i] = (uint8_t)text.start[i];
    fprintf(out,
            "<object type=\"PCIDev\" pci_busid=\"0000:%02x:00.0\" pci_type=\"%s [0000:0000] 00\">",
            bytes[0], kinds[bytes[1] % LENGTH(kinds)]);
}

static void write_xml(FILE *out, struct text lines)
{
    unsigned depth = 0;

    fputs("<topology version=\"2.0\"><object type=\"Machine\" os_index=\"0\"" SETS("0x7") ">", out);
    for (struct text value, name; text_split(&lines, '\n', &value);) {
        text_split(&value, ' ', &name);
        bool pci = text_is(name, "pci"), os = depth > 0 && text_is(name, "os");

        for (; (pci || os) && depth > os; depth--)
            fputs("</object>", out);
        if (pci) {
            write_pci(out, value);
        } else if (os) {
            fputs("<object type=\"OSDev\" osdev_type=\"1\" name=\"", out);
            write_value(out, value);
            fputs("\">", out);
        } else {
            fputs("<info name=\"", out);
            write_value(out, name);
            fputs("\" value=\"", out);
            write_value(out, value);
            fputs("\"/>", out);
        }
        depth += pci || os;
    }
    for (; depth > 0; depth--)
        fputs("</object>", out);
    fputs("<object type=\"NUMANode\" os_index=\"0\"" SETS("0x7") "/>", out);
    fputs(CPU("0", "0x1") CPU("1", "0x2") CPU("2", "0x4") "</object></topology>", out);
}

static void plan_and_show(const struct machine *machine, size_t seed)
{
    const struct settings settings = {.nic = seed & 1,
                                      .gpus_per_rank = seed % 7 == 0 ? 2 : 0,
                                      .verbosity = VERBOSITY_REASONS,
                                      .argv = (char *[]){NULL}};
    const struct facts facts = facts_imagine(&settings, machine, (unsigned)(seed % 23) + 1);
    AUTO(job) job = {0};
    AUTO_FREE char *text = NULL;
    struct error err;
    size_t size;

    if (!job_plan(&job, &facts, &err))
        return;
    job_advise(&job);
    FILE *out = open_memstream(&text, &size);

    if (!out || !view_text(out, &job, seed & 2, &err) || !view_json(out, &job, &err) ||
        !view_svg(out, &job, &err))
        abort();
    fclose(out);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    AUTO_FREE char *raw = calloc(size + 1, 1);
    AUTO_FREE char *xml = NULL;
    AUTO(machine) machine = {0};
    AUTO(tree) tree = {0};
    struct error err;
    size_t length;
    FILE *out = open_memstream(&xml, &length);

    if (!raw || !out)
        abort();
    memcpy(raw, data, size);
    machine_file_tidy(raw, size, &err);
    write_xml(out, (struct text){(const char *)data, size});
    fclose(out);
    if (machine_file_parse(&machine, &tree, &(struct hwloc_source){.xml = xml}, &err))
        plan_and_show(&machine, size);
    return 0;
}
