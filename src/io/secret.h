/* Which settings have values that must never be shown. */
#ifndef ORIEL_IO_SECRET_H
#define ORIEL_IO_SECRET_H

#include <strings.h>

#include "base/error.h"
#include "io/text.h"

/* Whether a setting's name, or any other text, has a word that suggests a secret. */
static inline bool ori_names_secret(oriel_text name)
{
    static const char *const words[] = {"passw",     "passphrase",        "secret",       "jaas",
                                        "token",     "credential",        "keystore.key", "key.pem",
                                        "user.info", "oauthbearer.config"};
    for (size_t i = 0; i < ORI_COUNT(words); i++) {
        const size_t length = strlen(words[i]);
        for (size_t at = 0; at + length <= name.length; at++) {
            if (strncasecmp(name.bytes + at, words[i], length) == 0) {
                return true;
            }
        }
    }
    return false;
}

#endif
