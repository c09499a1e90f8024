#include "summary/record.h"

#include <string.h>

enum { FORMAT = 1, LONGEST_NAME = 255, LONGEST_KIND = 40, LONGEST_TEXT = 4096 };

/* What a field must hold. Null counts as missing, and fields that are not listed are ignored. */
struct field_rule {
    const char *name;
    enum json_type type;
    bool is_list, is_needed;
    int64_t most;                    /* of a number, or of a string's length */
    const struct field_rule *fields; /* of an object; they end with one without a name */
};

static const struct field_rule process_rules[] = {
    {"pid", json_type_int, .is_needed = true, .most = INT_MAX},
    {"rank", json_type_int, .most = INT_MAX},
    {"cpus", json_type_int, .is_list = true, .most = IDSET_LIMIT - 1},
    {"gpus", json_type_int, .is_list = true, .most = IDSET_LIMIT - 1},
    {0},
};

static const struct field_rule finding_rules[] = {
    {"kind", json_type_string, .is_needed = true, .most = LONGEST_KIND},
    {"pids", json_type_int, .is_list = true, .most = INT_MAX},
    {"ranks", json_type_int, .is_list = true, .most = INT_MAX},
    {"text", json_type_string, .most = LONGEST_TEXT},
    {"cure", json_type_string, .most = LONGEST_TEXT},
    {0},
};

static const struct field_rule record_rules[] = {
    {"host", json_type_string, .is_needed = true, .most = LONGEST_NAME},
    {"processes", json_type_object, .is_list = true, .is_needed = true, .fields = process_rules},
    {"findings", json_type_object, .is_list = true, .is_needed = true, .fields = finding_rules},
    {"notes", json_type_string, .is_list = true, .most = LONGEST_TEXT},
    {0},
};

static struct json_object *field(const struct json_c *json, struct json_object *object,
                                 const char *name)
{
    struct json_object *value = NULL;

    json->json_object_object_get_ex(object, name, &value);
    return value;
}

static size_t length(const struct json_c *json, struct json_object *list)
{
    return list ? json->json_object_array_length(list) : 0;
}

static const char *string(const struct json_c *json, struct json_object *value)
{
    return value ? json->json_object_get_string(value) : "";
}

static int number(const struct json_c *json, struct json_object *value)
{
    return value ? (int)json->json_object_get_int64(value) : -1;
}

/* NULL past the end. */
static struct json_object *item(const struct json_c *json, struct json_object *list, size_t at)
{
    return list ? json->json_object_array_get_idx(list, at) : NULL;
}

static bool check_fields(const struct json_c *json, struct json_object *object,
                         const struct field_rule *rules, struct error *err);

static bool check_value(const struct json_c *json, struct json_object *value,
                        const struct field_rule *rule, struct error *err)
{
    const bool typed = json->json_object_get_type(value) == rule->type;

    if (rule->type == json_type_object)
        return typed ? check_fields(json, value, rule->fields, err)
                     : fail(err, "\"%s\" must hold objects", rule->name);
    if (rule->type == json_type_int) {
        const int64_t given = typed ? json->json_object_get_int64(value) : -1;

        return (given >= 0 && given <= rule->most) ||
               fail(err, "\"%s\" must hold whole numbers from 0 to %d", rule->name,
                    (int)rule->most);
    }
    return (typed && strlen(string(json, value)) <= (size_t)rule->most) ||
           fail(err, "\"%s\" must hold text of at most %d bytes", rule->name, (int)rule->most);
}

static bool check_fields(const struct json_c *json, struct json_object *object,
                         const struct field_rule *rules, struct error *err)
{
    for (const struct field_rule *rule = rules; rule->name; rule++) {
        struct json_object *value = field(json, object, rule->name);
        const enum json_type type = json->json_object_get_type(value);

        if (!value || (type == json_type_string && !rule->is_list && !*string(json, value))) {
            if (rule->is_needed)
                return fail(err, "\"%s\" is missing", rule->name);
            if (!value)
                continue;
        }
        if (rule->is_list && type != json_type_array)
            return fail(err, "\"%s\" must be a list", rule->name);
        for (size_t i = 0; i < (rule->is_list ? length(json, value) : 1); i++)
            if (!check_value(json, rule->is_list ? item(json, value, i) : value, rule, err))
                return false;
    }
    return true;
}

bool record_is_ours(const struct json_c *json, struct json_object *record)
{
    const bool has_processes = field(json, record, "processes"),
               has_findings = field(json, record, "findings");

    if (json->json_object_get_type(field(json, record, "format")) == json_type_int)
        return has_processes || has_findings;
    return has_processes && has_findings && field(json, record, "host");
}

bool record_check(const struct json_c *json, struct json_object *record, struct error *err)
{
    struct json_object *format = field(json, record, "format");

    if (json->json_object_get_type(format) != json_type_int)
        return fail(err, "\"format\" must hold a whole number");
    if (json->json_object_get_int64(format) != FORMAT)
        return fail(err, "it has format %s, and this gpurun reads format %d", string(json, format),
                    FORMAT);
    return check_fields(json, record, record_rules, err);
}

static struct idset read_set(const struct json_c *json, struct json_object *list)
{
    struct idset set = {0};

    for (size_t i = length(json, list); i-- > 0;)
        idset_add(&set, (unsigned)number(json, item(json, list, i)));
    return set;
}

static bool add_process(const struct json_c *json, struct json_object *process, struct host *host,
                        struct tally *tally, struct error *err)
{
    const struct process_id id = {number(json, field(json, process, "rank")),
                                  number(json, field(json, process, "pid"))};
    const struct idset cpus = read_set(json, field(json, process, "cpus"));
    const struct idset gpus = read_set(json, field(json, process, "gpus"));

    return tally_add_process(tally, host, id, &cpus, &gpus, err);
}

/* The two lists need not run side by side, so a process goes by its rank or else by its PID. */
static struct process_id concerned_process(const struct json_c *json, struct json_object *finding,
                                           size_t at)
{
    struct json_object *ranks = field(json, finding, "ranks");

    if (length(json, ranks) > 0)
        return (struct process_id){number(json, item(json, ranks, at)), -1};
    return (struct process_id){-1, number(json, item(json, field(json, finding, "pids"), at))};
}

/* `finding` is NULL for a note. One that names no process concerns the host. */
static bool add_remark(const struct json_c *json, struct json_object *finding, struct remark remark,
                       struct host *host, struct tally *tally, struct error *err)
{
    struct mention mention = {host, NULL, concerned_process(json, finding, 0)};
    size_t at = 0;

    mention.topic = tally_topic(tally, host, mention.process, remark, err);
    do {
        if (!mention.topic || !tally_mention(tally, mention, err))
            return false;
        mention.process = concerned_process(json, finding, ++at);
    } while (process_id_compare(mention.process, NO_PROCESS) != 0);
    return true;
}

bool record_add(const struct json_c *json, struct json_object *record, struct tally *tally,
                struct error *err)
{
    struct host *host = tally_host(tally, string(json, field(json, record, "host")), err);
    struct json_object *processes = field(json, record, "processes");
    struct json_object *findings = field(json, record, "findings");
    struct json_object *notes = field(json, record, "notes");
    bool added = host;

    if (added)
        host->most_in_a_line = MAX(host->most_in_a_line, (unsigned)length(json, processes));
    for (size_t i = 0; added && i < length(json, processes); i++)
        added = add_process(json, item(json, processes, i), host, tally, err);
    for (size_t i = 0; added && i < length(json, findings); i++) {
        struct json_object *finding = item(json, findings, i);
        const struct remark remark = {string(json, field(json, finding, "kind")),
                                      string(json, field(json, finding, "text")),
                                      string(json, field(json, finding, "cure"))};

        added = add_remark(json, finding, remark, host, tally, err);
    }
    for (size_t i = 0; added && i < length(json, notes); i++)
        added = add_remark(json, NULL, (struct remark){"", string(json, item(json, notes, i)), ""},
                           host, tally, err);
    return added;
}
