/// All the code that knows Spark. It is shipped as source and compiled against the installation
/// that it will run with, so that neither the build nor the server needs Spark.
@NullMarked
package dev.isinglass.spark;

import org.jspecify.annotations.NullMarked;
