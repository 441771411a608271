package dev.isinglass.storage.s3;

import dev.isinglass.storage.file.RemoteFile;

/// An object, whose version is its ETag.
record BucketFile(BucketClient client, String path, long size, String version)
    implements RemoteFile {
  @Override
  public void download(long position, long length, Receiver receiver) {
    client.get(this, position, length, receiver);
  }

  @Override
  public RemoteFile another(String path, long size, String version) {
    return new BucketFile(client, path, size, version);
  }
}
