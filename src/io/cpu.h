/* Instruction sets. Every routine that needs one has a portable twin with the same results. */
#ifndef ORIEL_IO_CPU_H
#define ORIEL_IO_CPU_H

typedef enum instruction_set {
    INSTRUCTIONS_PORTABLE,
    INSTRUCTIONS_AVX2, /* with the bit instructions that came with it */
    INSTRUCTIONS_NEON,
} instruction_set;

#ifdef __x86_64__
#define ORI_HAS_AVX2_CODE
#define ORI_WITH_AVX2 __attribute__((target("avx2,bmi,bmi2,popcnt,pclmul")))
#elif defined(__aarch64__) && defined(__ARM_NEON) && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__
#define ORI_HAS_NEON_CODE
#endif

/* The best that this processor has. */
static inline instruction_set ori_instruction_set(void)
{
#ifdef ORI_HAS_AVX2_CODE
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
        __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt") &&
        __builtin_cpu_supports("pclmul")) {
        return INSTRUCTIONS_AVX2;
    }
#endif
#ifdef ORI_HAS_NEON_CODE
    return INSTRUCTIONS_NEON;
#else
    return INSTRUCTIONS_PORTABLE;
#endif
}

#endif
