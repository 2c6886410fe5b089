/**
 * Every call to AWS: invoking the function, folders in S3, and a cluster of EC2 machines as a CloudFormation stack.
 * No type of the SDK leaves this package, and its failures leave as messages that name the likely fix.
 */
@Internal
@NullMarked
package dev.siafu.aws;

import dev.siafu.core.Internal;
import org.jspecify.annotations.NullMarked;
