/*
 * The native methods of NativeWindows.java, which says what each does.
 *
 * Nothing here throws. A method returns its status, and Java asks for the message. If a call back
 * into Java throws, the core unwinds with no further JNI call, and the exception reaches the
 * caller. No global reference is kept, so the class loader can go, and this library with it.
 */
#include <jni.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <oriel/window.h>

#include "columns.h"

/* The columns of the input, as in Batch.java. The keys' follow, and then the fields. */
enum {
    TIME_COLUMN,
    GROUP_COLUMN,
    ROW_COLUMN,
    GAP_COLUMN,
    FIRST_KEY_COLUMN
};

/* WindowShape.Kind */
enum {
    TUMBLING,
    SLIDING,
    SESSIONS,
    DYNAMIC_SESSIONS
};

enum {
    APPROX_PERCENTILE = -1 /* beside the codes of oriel_aggregate */
};

/* What a push leaves for Java to read. */
typedef struct report {
    int64_t memory_bytes;
    int64_t open_windows;
    int64_t late_count;
    int64_t late_rows[COLUMN_ROWS];
} report;

typedef struct name {
    char text[32];
} name;

typedef struct binding {
    oriel_spec *spec;
    oriel_window *window;
    size_t input_count;
    size_t aggregate_count;
    oriel_column *inputs;
    shared_column *results;
    report *report;
    char *stored; /* the sections to restore */
    size_t stored_length;
    size_t stored_capacity;
    oriel_error error;

    /* For the length of one call. */
    JNIEnv *env;
    jobject caller;
    jbyteArray scratch;
} binding;

static jmethodID take_results;
static jmethodID reserve_text;
static jmethodID begin_section;
static jmethodID write_section;

static binding *binding_of(jlong handle)
{
    return (binding *)(intptr_t)handle; /* NOLINT(performance-no-int-to-ptr): Java holds it */
}

static binding *enter(JNIEnv *env, jobject caller, jlong handle)
{
    binding *self = binding_of(handle);
    self->env = env;
    self->caller = caller;
    return self;
}

static oriel_status status_after_java(JNIEnv *env)
{
    return (*env)->ExceptionCheck(env) ? ORIEL_ERR_CALLBACK : ORIEL_OK;
}

static name name_of(const char *kind, size_t index)
{
    name made;
    (void)snprintf(made.text, sizeof made.text, "%s %zu", kind, index);
    return made;
}

#define COLUMN_NAME(index) name_of("column", (size_t)(index)).text

/* ---- Defining ---- */

static void JNICALL destroy(JNIEnv *env, jclass type, jlong handle)
{
    (void)env, (void)type;
    binding *self = binding_of(handle);
    oriel_window_free(self->window);
    oriel_spec_free(self->spec);
    free(self->inputs);
    free(self->results);
    free(self->stored);
    free(self);
}

/* NULL without memory, which the core reports when it is started. */
static oriel_spec *new_spec(JNIEnv *env, jintArray types, size_t count)
{
    name *names = calloc(count, sizeof *names);
    oriel_field *fields = calloc(count, sizeof *fields);
    oriel_spec *spec = NULL;
    if (names != NULL && fields != NULL) {
        for (size_t i = 0; i < count; i++) {
            jint type;
            (*env)->GetIntArrayRegion(env, types, (jsize)i, 1, &type);
            names[i] = name_of("column", i);
            fields[i] = (oriel_field){names[i].text, (oriel_type)type};
        }
        spec = oriel_spec_new(fields, count, NULL);
    }
    free(names);
    free(fields);
    return spec;
}

static jlong JNICALL create(JNIEnv *env, jclass type, jintArray input_types, jint key_count,
                            jint result_count, jobject report_buffer)
{
    binding *self = calloc(1, sizeof *self);
    if (self == NULL) {
        return 0;
    }
    self->input_count = (size_t)(*env)->GetArrayLength(env, input_types);
    self->inputs = calloc(self->input_count, sizeof *self->inputs);
    self->results = calloc((size_t)result_count, sizeof *self->results);
    if (self->inputs == NULL || self->results == NULL) {
        destroy(env, type, (intptr_t)self);
        return 0;
    }
    self->report = (*env)->GetDirectBufferAddress(env, report_buffer);
    self->spec = new_spec(env, input_types, self->input_count);
    oriel_spec_time(self->spec, COLUMN_NAME(TIME_COLUMN));
    for (jint i = 0; i < key_count; i++) {
        oriel_spec_key(self->spec, COLUMN_NAME(FIRST_KEY_COLUMN + i));
    }
    return (intptr_t)self;
}

static void JNICALL set_windows(JNIEnv *env, jclass type, jlong handle, jint kind, jlong size_ms,
                                jlong slide_ms, jlong offset_ms, jlong lateness_ms)
{
    (void)env, (void)type;
    oriel_spec *spec = binding_of(handle)->spec;
    if (kind == TUMBLING) {
        oriel_spec_tumbling(spec, size_ms, offset_ms);
    } else if (kind == SLIDING) {
        oriel_spec_sliding(spec, size_ms, slide_ms, offset_ms);
    } else if (kind == SESSIONS) {
        oriel_spec_sessions(spec, size_ms);
    } else {
        oriel_spec_dynamic_sessions(spec, COLUMN_NAME(GAP_COLUMN));
    }
    oriel_spec_allowed_lateness(spec, lateness_ms);
}

static void JNICALL add_aggregate(JNIEnv *env, jclass type, jlong handle, jint code, jint column,
                                  jdouble fraction)
{
    (void)env, (void)type;
    binding *self = binding_of(handle);
    const name result = name_of("aggregate", self->aggregate_count++);
    if (code == APPROX_PERCENTILE) {
        oriel_spec_approx_percentile(self->spec, COLUMN_NAME(column), fraction, result.text);
    } else {
        oriel_spec_aggregate(self->spec, (oriel_aggregate)code,
                             column < 0 ? NULL : COLUMN_NAME(column), result.text);
    }
}

static void JNICALL set_share(JNIEnv *env, jclass type, jlong handle, jint group_count,
                              jint first_group, jint owned_count, jlong memory_bytes)
{
    (void)env, (void)type;
    oriel_spec *spec = binding_of(handle)->spec;
    oriel_spec_key_groups(spec, (uint32_t)group_count, COLUMN_NAME(GROUP_COLUMN));
    oriel_spec_own_key_groups(spec, (uint32_t)first_group, (uint32_t)owned_count);
    oriel_spec_memory_limit(spec, (size_t)memory_bytes);
}

static void *address_of(JNIEnv *env, jobject buffer)
{
    return buffer == NULL ? NULL : (*env)->GetDirectBufferAddress(env, buffer);
}

static void JNICALL bind(JNIEnv *env, jclass type, jlong handle, jboolean is_result, jint index,
                         jint column_type, jobject cells, jobject validity, jobject text)
{
    (void)type;
    binding *self = binding_of(handle);
    const shared_column column = {
        (oriel_type)column_type, address_of(env, cells), address_of(env, validity),
        address_of(env, text),
        text == NULL ? 0 : (size_t)(*env)->GetDirectBufferCapacity(env, text)};
    if (is_result) {
        self->results[index] = column;
    } else {
        self->inputs[index] = view_of(&column);
    }
}

/* ---- Rows and results ---- */

static oriel_status hand_over(binding *self, const oriel_batch *results, size_t first, size_t count)
{
    JNIEnv *env = self->env;
    for (size_t i = 0; i < results->column_count; i++) {
        const size_t bytes = text_bytes(&results->columns[i], first, count);
        if (bytes > self->results[i].text_capacity) {
            (*env)->CallVoidMethod(env, self->caller, reserve_text, (jint)i, (jint)bytes);
            if (status_after_java(env) != ORIEL_OK) {
                return ORIEL_ERR_CALLBACK;
            }
        }
        copy_rows(&self->results[i], &results->columns[i], first, count);
    }
    (*env)->CallVoidMethod(env, self->caller, take_results, (jint)count);
    return status_after_java(env);
}

static oriel_status on_results(void *user, const oriel_batch *results)
{
    oriel_status status = ORIEL_OK;
    for (size_t first = 0, count; status == ORIEL_OK && first < results->row_count;
         first += count) {
        count = rows_that_fit(results, first);
        status = hand_over(user, results, first, count);
    }
    return status;
}

static oriel_status on_late(void *user, const oriel_value *row)
{
    report *to = ((binding *)user)->report;
    to->late_rows[to->late_count++] = row[ROW_COLUMN].integer;
    return ORIEL_OK;
}

static void report_state(const binding *self)
{
    oriel_window_stats stats = {.size = sizeof stats};
    oriel_window_get_stats(self->window, &stats);
    self->report->memory_bytes = (int64_t)stats.memory_bytes;
    self->report->open_windows = stats.open_windows;
}

static jint JNICALL push(JNIEnv *env, jobject caller, jlong handle, jint row_count,
                         jlong watermark_ms)
{
    binding *self = enter(env, caller, handle);
    const oriel_batch rows = {.size = sizeof rows,
                              .row_count = (size_t)row_count,
                              .columns = self->inputs,
                              .column_count = self->input_count};
    self->report->late_count = 0;
    oriel_status status =
        row_count == 0 ? ORIEL_OK : oriel_window_push(self->window, &rows, &self->error);
    if (status == ORIEL_OK && watermark_ms != ORIEL_TIME_MIN) {
        status = oriel_window_advance_watermark(self->window, watermark_ms, &self->error);
    }
    report_state(self);
    return status;
}

/* ---- Starting, and snapshots ---- */

static jboolean JNICALL add_stored(JNIEnv *env, jclass type, jlong handle, jbyteArray bytes,
                                   jint length)
{
    (void)type;
    binding *self = binding_of(handle);
    const size_t needed = self->stored_length + (size_t)length;
    if (needed > self->stored_capacity) {
        char *grown = realloc(self->stored, 2 * needed);
        if (grown == NULL) {
            return JNI_FALSE;
        }
        self->stored = grown;
        self->stored_capacity = 2 * needed;
    }
    (*env)->GetByteArrayRegion(env, bytes, 0, length, (jbyte *)self->stored + self->stored_length);
    self->stored_length = needed;
    return JNI_TRUE;
}

static jint JNICALL start(JNIEnv *env, jclass type, jlong handle)
{
    (void)env, (void)type;
    binding *self = binding_of(handle);
    const oriel_window_sink sink = {sizeof sink, self, .on_results = on_results,
                                    .on_late = on_late};
    const oriel_text stored = {self->stored, self->stored_length};
    const oriel_status status =
        stored.length == 0
            ? oriel_window_new(self->spec, &sink, &self->window, &self->error)
            : oriel_window_restore(self->spec, &sink, &stored, 1, &self->window, &self->error);
    free(self->stored);
    self->stored = NULL;
    if (status == ORIEL_OK) {
        report_state(self);
    }
    return status;
}

/* An oriel_section_fn. Flink's streams take arrays, so the bytes go through one. */
static oriel_status on_section(void *user, uint32_t group, const void *bytes, size_t length)
{
    const binding *self = user;
    JNIEnv *env = self->env;
    const size_t room = (size_t)(*env)->GetArrayLength(env, self->scratch);
    (*env)->CallVoidMethod(env, self->caller, begin_section, (jint)group, (jlong)length);
    for (size_t done = 0; status_after_java(env) == ORIEL_OK && done < length; done += room) {
        const jsize count = (jsize)(length - done < room ? length - done : room);
        (*env)->SetByteArrayRegion(env, self->scratch, 0, count, (const jbyte *)bytes + done);
        (*env)->CallVoidMethod(env, self->caller, write_section, self->scratch, count);
    }
    return status_after_java(env);
}

static jint JNICALL snapshot(JNIEnv *env, jclass type, jlong handle, jobject sections,
                             jbyteArray scratch)
{
    (void)type;
    binding *self = enter(env, sections, handle);
    self->scratch = scratch;
    return oriel_window_snapshot(self->window, on_section, self, &self->error);
}

/* As bytes, since JNI's strings are not quite UTF-8. */
static jbyteArray JNICALL message(JNIEnv *env, jclass type, jlong handle)
{
    (void)type;
    const char *text = binding_of(handle)->error.message;
    const jsize length = (jsize)strlen(text);
    jbyteArray bytes = (*env)->NewByteArray(env, length);
    if (bytes != NULL) {
        (*env)->SetByteArrayRegion(env, bytes, 0, length, (const jbyte *)text);
    }
    return bytes;
}

/* ---- Loading ---- */

#define BUFFER "Ljava/nio/ByteBuffer;"
#define WINDOWS "oriel/flink/NativeWindows"
#define SECTIONS WINDOWS "$Sections"

static bool find_method(JNIEnv *env, const char *owner, const char *called, const char *signature,
                        jmethodID *found)
{
    jclass type = (*env)->FindClass(env, owner);
    return type != NULL && (*found = (*env)->GetMethodID(env, type, called, signature)) != NULL;
}

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM *vm, void *reserved)
{
    (void)reserved;
    static const JNINativeMethod methods[] = {
        {"create", "([III" BUFFER ")J", (void *)create},
        {"setWindows", "(JIJJJJ)V", (void *)set_windows},
        {"addAggregate", "(JIID)V", (void *)add_aggregate},
        {"setShare", "(JIIIJ)V", (void *)set_share},
        {"bind", "(JZII" BUFFER BUFFER BUFFER ")V", (void *)bind},
        {"addStored", "(J[BI)Z", (void *)add_stored},
        {"start", "(J)I", (void *)start},
        {"push", "(JIJ)I", (void *)push},
        {"snapshot", "(JL" SECTIONS ";[B)I", (void *)snapshot},
        {"message", "(J)[B", (void *)message},
        {"destroy", "(J)V", (void *)destroy},
    };
    JNIEnv *env;
    const bool is_linked = (*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_8) == JNI_OK &&
                           find_method(env, WINDOWS, "takeResults", "(I)V", &take_results) &&
                           find_method(env, WINDOWS, "reserveText", "(II)V", &reserve_text) &&
                           find_method(env, SECTIONS, "begin", "(IJ)V", &begin_section) &&
                           find_method(env, SECTIONS, "write", "([BI)V", &write_section) &&
                           (*env)->RegisterNatives(env, (*env)->FindClass(env, WINDOWS), methods,
                                                   sizeof methods / sizeof *methods) == JNI_OK;
    return is_linked ? JNI_VERSION_1_8 : JNI_ERR;
}
