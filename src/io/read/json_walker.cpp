// On-Demand checks only what it is asked for, so the walk asks for everything. Its own reading of
// numbers is not used, because it refuses valid ones that fit neither an integer nor a double.
#include "io/read/json_walker.h"

#include <new>
#include <string>

#include <simdjson.h>

#include "io/read/json_tokens.h"

static_assert(JSON_PADDING >= simdjson::SIMDJSON_PADDING, "lines are parsed in place");

namespace ondemand = simdjson::ondemand;
using simdjson::error_code;

struct json_walker {
    ondemand::parser parser;
    std::string name;
    json_visit_fn visit = nullptr;
    void *user = nullptr;
};

namespace
{

// Where a value stands. Within an array nothing has a name.
struct place {
    int depth;
    bool is_named;
};

oriel_text trim_end(const char *start, const char *end)
{
    while (end > start && (end[-1] == ' ' || end[-1] == '\t' || end[-1] == '\r')) {
        end--;
    }
    return {start, static_cast<size_t>(end - start)};
}

error_code walk_value(json_walker &walker, ondemand::document &line, ondemand::value value,
                      place at);

error_code walk_object(json_walker &walker, ondemand::document &line, ondemand::object object,
                       place at)
{
    const size_t prefix_length = walker.name.size();
    for (auto next : object) {
        ondemand::field member;
        SIMDJSON_TRY(std::move(next).get(member));
        std::string_view key;
        SIMDJSON_TRY(member.unescaped_key().get(key));
        walker.name.append(at.depth > 1 ? 1 : 0, '.').append(key);
        SIMDJSON_TRY(walk_value(walker, line, member.value(), at));
        walker.name.resize(prefix_length);
    }
    return simdjson::SUCCESS;
}

error_code walk_container(json_walker &walker, ondemand::document &line, ondemand::value value,
                          bool is_object, place at)
{
    if (at.depth == JSON_DEEPEST) {
        return simdjson::DEPTH_ERROR;
    }
    if (is_object) {
        ondemand::object object;
        SIMDJSON_TRY(value.get_object().get(object));
        return walk_object(walker, line, object, {at.depth + 1, at.is_named});
    }
    ondemand::array array;
    SIMDJSON_TRY(value.get_array().get(array));
    for (auto next : array) {
        ondemand::value element;
        SIMDJSON_TRY(next.get(element));
        SIMDJSON_TRY(walk_value(walker, line, element, {at.depth + 1, false}));
    }
    return simdjson::SUCCESS;
}

error_code walk_value(json_walker &walker, ondemand::document &line, ondemand::value value,
                      place at)
{
    const std::string_view token = value.raw_json_token();
    const char *start = token.data();
    json_member member{};
    member.text = member.source = trim_end(start, start + token.size());
    if (*start == '{' || *start == '[') {
        SIMDJSON_TRY(walk_container(walker, line, value, *start == '{', at));
        const char *end = nullptr;
        if (line.current_location().get(end) != simdjson::SUCCESS) {
            return simdjson::INCOMPLETE_ARRAY_OR_OBJECT;
        }
        member.text = member.source = trim_end(start, end);
    } else if (*start == '"') {
        std::string_view contents;
        SIMDJSON_TRY(value.get_string().get(contents));
        member.text = {contents.data(), contents.size()};
    } else if (ori_json_skip_bare_value(start) != start + member.source.length) {
        return simdjson::NUMBER_ERROR;
    }
    member.depth = at.depth;
    member.name = {walker.name.data(), walker.name.size()};
    return !at.is_named || walker.visit(walker.user, &member) ? simdjson::SUCCESS
                                                              : simdjson::MEMALLOC;
}

error_code walk_line(json_walker &walker, oriel_text text)
{
    ondemand::document line;
    SIMDJSON_TRY(
        walker.parser.iterate(text.bytes, text.length, text.length + JSON_PADDING).get(line));
    ondemand::object object;
    SIMDJSON_TRY(line.get_object().get(object));
    walker.name.clear();
    SIMDJSON_TRY(walk_object(walker, line, object, {1, true}));
    const bool has_more = line.current_location().error() == simdjson::SUCCESS;
    return has_more ? simdjson::TRAILING_CONTENT : simdjson::SUCCESS;
}

const char *cause_of(error_code error)
{
    switch (error) {
    case simdjson::INCORRECT_TYPE:
        return "it does not start with a brace";
    case simdjson::INCOMPLETE_ARRAY_OR_OBJECT:
        return "it does not end with its closing brace";
    case simdjson::TRAILING_CONTENT:
        return "there is more after its closing brace";
    case simdjson::UNCLOSED_STRING:
        return "a string is not closed";
    case simdjson::UNESCAPED_CHARS:
        return "a string has a control character";
    case simdjson::STRING_ERROR:
        return "a string has an invalid escape";
    case simdjson::UTF8_ERROR:
        return "it is not valid UTF-8";
    case simdjson::NUMBER_ERROR:
        return "a value is missing or misspelt";
    case simdjson::DEPTH_ERROR:
        static_assert(JSON_DEEPEST == 256, "the message states the limit");
        return "it is nested more than 256 deep";
    default:
        return "a comma, colon, quote or bracket is missing or out of place";
    }
}

} // namespace

json_walker *ori_json_walker_new(void)
{
    return new (std::nothrow) json_walker;
}

void ori_json_walker_free(json_walker *walker)
{
    delete walker;
}

oriel_status ori_json_walk(json_walker *walker, oriel_text line, json_visit_fn visit, void *user,
                           const char **cause)
{
    walker->visit = visit;
    walker->user = user;
    try {
        const error_code error = walk_line(*walker, line);
        *cause = cause_of(error);
        return error == simdjson::SUCCESS    ? ORIEL_OK
               : error == simdjson::MEMALLOC ? ORIEL_ERR_NOMEM
                                             : ORIEL_ERR_BAD_ROW;
    } catch (...) {
        return ORIEL_ERR_NOMEM;
    }
}
