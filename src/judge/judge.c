#include "judge/rules.h"

#include "base/array.h"

bool judge(const struct evidence *evidence, struct findings *findings, struct error *err)
{
    static __typeof__(rule_far_gpu) *const rules[] = {
        rule_moved_threads, rule_other_gpu,       rule_gpu_unused,   rule_far_gpu,
        rule_far_memory,    rule_crowded_threads, rule_shared_cores, rule_idle_gpu,
        rule_expected_gpus, rule_uneven_gpus,     rule_time_sliced,
    };

    for (size_t i = 0; i < LENGTH(rules); i++)
        rules[i](evidence, findings);
    return !*findings->fault.text || fail(err, "%s", findings->fault.text);
}

void findings_add(struct findings *findings, enum finding_kind kind, const struct idset *ranks,
                  const char *cure, const char *format, ...)
{
    struct finding *finding = ARRAY_APPEND(findings->items, findings->count, &findings->fault);
    va_list args;

    if (!finding)
        return;
    struct strbuf text = STRBUF_IN(finding->text);

    finding->kind = kind;
    finding->ranks = *ranks;
    text_copy(finding->cure, sizeof finding->cure, text_of(cure));
    va_start(args, format);
    strbuf_vadd(&text, "", format, args);
    va_end(args);
}

void findings_free(struct findings *findings)
{
    free(findings->items);
}

const char *finding_kind_name(enum finding_kind kind)
{
    static const char *const names[FINDING_KINDS] = {
        [FINDING_MISMATCH] = "mismatch",
        [FINDING_GPU_UNUSED] = "gpu-unused",
        [FINDING_FAR_GPU] = "far-gpu",
        [FINDING_FAR_MEMORY] = "far-memory",
        [FINDING_CROWDED_THREADS] = "crowded-threads",
        [FINDING_SHARED_CORES] = "shared-cores",
        [FINDING_IDLE_GPU] = "idle-gpu",
        [FINDING_UNEVEN_GPUS] = "uneven-gpus",
        [FINDING_TIME_SLICED] = "time-sliced",
    };

    return names[kind];
}

const char *rules_name_set(struct strbuf *text, const char *noun, const struct idset *set)
{
    char list[80];

    strbuf_add(text, "", "%s%s %s", noun, plural(idset_count(set)),
               idset_format(set, list, sizeof list));
    return text->text;
}

const char *rules_name_gpus(struct strbuf *text, const struct machine *machine,
                            const struct idset *gpus)
{
    const struct idset indexes = evidence_gpu_indexes(machine, gpus);

    return rules_name_set(text, "GPU", &indexes);
}
