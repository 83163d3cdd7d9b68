/* The HDF5 C API, as Tutti provides it. A call that Tutti lacks is still declared, and fails with a
 * message that names the feature. */
#ifndef HDF5_H
#define HDF5_H

#include "h5api/attributes.h"
#include "h5api/cache.h"
#include "h5api/connector_options.h"
#include "h5api/connector_requests.h"
#include "h5api/connectors.h"
#include "h5api/datasets.h"
#include "h5api/dataspaces.h"
#include "h5api/datatypes.h"
#include "h5api/driver_class.h"
#include "h5api/drivers.h"
#include "h5api/error_codes.h"
#include "h5api/errors.h"
#include "h5api/events.h"
#include "h5api/files.h"
#include "h5api/filters.h"
#include "h5api/groups.h"
#include "h5api/identifiers.h"
#include "h5api/links.h"
#include "h5api/objects.h"
#include "h5api/predefined_types.h"
#include "h5api/properties.h"
#include "h5api/property_lists.h"
#include "h5api/references.h"

#endif
