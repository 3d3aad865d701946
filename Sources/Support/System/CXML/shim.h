#include <libxml/xmlversion.h>

// ICU's headers clash with the copy inside Foundation. This only hides two fields of the encoding handler.
#undef LIBXML_ICU_ENABLED

#include <libxml/parser.h>
#include <libxml/tree.h>
#include <libxml/xmlwriter.h>
