#include <oriel/base.h>

const char *oriel_version(void)
{
    return ORIEL_VERSION;
}
