// On-Demand keeps the spelling of numbers, which the DOM parser would round or refuse.
#include "sql/functions/json_tree.h"

#include <deque>
#include <string>

#include <simdjson.h>

#include "io/read/json_tokens.h"

namespace ondemand = simdjson::ondemand;
using simdjson::error_code;

struct json_reader {
    ondemand::parser parser;
    std::string padded;
    std::deque<json_node> nodes;
};

namespace
{

error_code read_value(json_reader &reader, ondemand::value value, int depth, json_node &node);

json_node &add_node(json_reader &reader, const json_node **&link)
{
    json_node &node = reader.nodes.emplace_back();
    *link = &node;
    link = &node.next;
    return node;
}

error_code read_object(json_reader &reader, ondemand::value value, int depth, json_node &node)
{
    ondemand::object object;
    SIMDJSON_TRY(value.get_object().get(object));
    const json_node **link = &node.first;
    for (auto next : object) {
        ondemand::field member;
        SIMDJSON_TRY(std::move(next).get(member));
        std::string_view key;
        SIMDJSON_TRY(member.unescaped_key().get(key));
        json_node &child = add_node(reader, link);
        child.key = {key.data(), key.size()};
        SIMDJSON_TRY(read_value(reader, member.value(), depth, child));
    }
    return simdjson::SUCCESS;
}

error_code read_array(json_reader &reader, ondemand::value value, int depth, json_node &node)
{
    ondemand::array array;
    SIMDJSON_TRY(value.get_array().get(array));
    const json_node **link = &node.first;
    for (auto next : array) {
        ondemand::value element;
        SIMDJSON_TRY(next.get(element));
        SIMDJSON_TRY(read_value(reader, element, depth, add_node(reader, link)));
    }
    return simdjson::SUCCESS;
}

bool is_space(char byte)
{
    return byte == ' ' || byte == '\t' || byte == '\n' || byte == '\r';
}

error_code read_value(json_reader &reader, ondemand::value value, int depth, json_node &node)
{
    const std::string_view token = value.raw_json_token();
    const char *start = token.data();
    if (*start == '{' || *start == '[') {
        node.kind = *start == '{' ? JSON_OBJECT : JSON_ARRAY;
        return depth == JSON_TREE_DEEPEST ? simdjson::DEPTH_ERROR
               : *start == '{'            ? read_object(reader, value, depth + 1, node)
                                          : read_array(reader, value, depth + 1, node);
    }
    if (*start == '"') {
        std::string_view contents;
        SIMDJSON_TRY(value.get_string().get(contents));
        node.kind = JSON_STRING;
        node.text = {contents.data(), contents.size()};
        return simdjson::SUCCESS;
    }
    const char *end = ori_json_skip_bare_value(start);
    if (end == nullptr || !(is_space(*end) || (depth > 0 && end == start + token.size()))) {
        return simdjson::NUMBER_ERROR;
    }
    node.kind = *start == 'n' ? JSON_NULL : *start > '9' ? JSON_BOOLEAN : JSON_NUMBER;
    node.text = {start, static_cast<size_t>(end - start)};
    return simdjson::SUCCESS;
}

// The text becomes the first element of an array, so that a scalar is a value like any other. The
// colon keeps the array's bracket from closing one that the text left open.
error_code read_text(json_reader &reader, oriel_text text)
{
    reader.padded.assign("[").append(text.bytes, text.length).append("\n:]");
    const size_t length = reader.padded.size();
    reader.padded.append(simdjson::SIMDJSON_PADDING, ' ');
    ondemand::document document;
    SIMDJSON_TRY(
        reader.parser.iterate(reader.padded.data(), length, reader.padded.size()).get(document));
    ondemand::value first;
    SIMDJSON_TRY(document.at(0).get(first));
    reader.nodes.clear();
    return read_value(reader, first, 0, reader.nodes.emplace_back());
}

} // namespace

oriel_status ori_json_read(json_reader **reader, oriel_text text, const json_node **root)
{
    *root = nullptr;
    try {
        if (*reader == nullptr) {
            *reader = new json_reader;
        }
        const error_code error = read_text(**reader, text);
        if (error == simdjson::SUCCESS) {
            *root = &(*reader)->nodes.front();
        }
        return error == simdjson::MEMALLOC      ? ORIEL_ERR_NOMEM
               : error == simdjson::DEPTH_ERROR ? ORIEL_ERR_BAD_ROW
                                                : ORIEL_OK;
    } catch (...) {
        return ORIEL_ERR_NOMEM;
    }
}

void ori_json_reader_free(json_reader *reader)
{
    delete reader;
}
