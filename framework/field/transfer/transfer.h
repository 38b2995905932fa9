/* What the library may use of transfers, beyond the public header. */
#ifndef MTN_TRANSFER_H
#define MTN_TRANSFER_H

#include <muntin/transfer.h>

/* A transfer of one field, forward or backward, for arrays that are no field's. Collective. */
void mtn_transfer_arrays(mtn_transfer *transfer, bool forward, void *to, void *from);

#endif
