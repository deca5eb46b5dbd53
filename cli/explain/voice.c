#include "explain/voice.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

__attribute__((format(printf, 3, 0))) static void append(char *text, size_t size,
                                                         const char *format, va_list arguments)
{
    const size_t length = strlen(text);
    (void)vsnprintf(text + length, size - length, format, arguments);
}

void add_cause(explanation *why, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    append(why->cause, sizeof why->cause, format, arguments);
    va_end(arguments);
}

void add_remedy(explanation *why, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    append(why->remedy, sizeof why->remedy, format, arguments);
    va_end(arguments);
}

void voice_say(voice *speaker, const explanation *why)
{
    char message[sizeof why->cause + sizeof why->remedy + sizeof "\n  "];
    (void)snprintf(message, sizeof message, "%s\n  %s", why->cause, why->remedy);
    ori_tell(speaker->to, message);
    if (speaker->said_count < KEPT_EXPLANATIONS) {
        speaker->said[speaker->said_count++] = *why;
    }
}

spelled voice_time(voice *speaker, int64_t time_ms)
{
    return spell_time(ori_time_zone_to_wall(&speaker->terms.zone, time_ms));
}

spelled voice_window_time(voice *speaker, int64_t time_ms)
{
    return spell_time(ori_time_zone_to_wall(&speaker->terms.window_zone, time_ms));
}

int64_t voice_operator_time(voice *speaker, int64_t instant_ms)
{
    return speaker->terms.language == IN_SQL
               ? ori_time_zone_to_wall(&speaker->terms.zone, instant_ms)
               : instant_ms;
}

spelled voice_delay(const voice *speaker, int64_t delay_ms)
{
    spelled out;
    const bool is_sql = speaker->terms.language == IN_SQL;
    (void)snprintf(out.text, sizeof out.text, "%s%.39s", is_sql ? "" : "--delay ",
                   is_sql ? spell_interval(delay_ms).text : spell_duration(delay_ms).text);
    return out;
}
