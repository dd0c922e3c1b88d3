package dev.loadlock.s3;

/** What a request does, and the permission that it needs. */
enum S3Action {
  LIST("listed", "s3:ListBucket"),
  READ("read", "s3:GetObject"),
  WRITE("written", "s3:PutObject"),
  DELETE("deleted", "s3:DeleteObject"),
  LIST_VERSIONS("listed with its old versions", "s3:ListBucketVersions"),
  DELETE_VERSION("erased", "s3:DeleteObjectVersion");

  final String done;
  final String permission;

  S3Action(String done, String permission) {
    this.done = done;
    this.permission = permission;
  }
}
