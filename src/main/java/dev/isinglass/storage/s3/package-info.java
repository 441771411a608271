/// A prefix of a bucket in S3 or a compatible store, as a file store.
@NullMarked
package dev.isinglass.storage.s3;

import org.jspecify.annotations.NullMarked;
