/* How a page looks, on a light or a dark screen and on paper. */
#ifndef ORIEL_CLI_REPORT_STYLE_H
#define ORIEL_CLI_REPORT_STYLE_H

#include "report/page.h"

void begin_document(page *out);
void end_document(page *out);

#endif
