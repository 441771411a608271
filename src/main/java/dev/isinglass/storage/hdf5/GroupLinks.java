package dev.isinglass.storage.hdf5;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/// Lists a group's members, from a symbol table or from link messages, compact or dense.
public final class GroupLinks {
  /// One member.
  ///
  /// @param address negative for a link by name or to another file, which is not followed
  /// @param order in which it was made, or 0 where that is not kept
  public record Link(String name, long address, long order) {}

  private GroupLinks() {}

  /// In the order in which they were made, and else by name.
  public static List<Link> of(ObjectHeader group) {
    Hdf5File file = group.file;
    List<Link> links = new ArrayList<>();
    group.all(ObjectHeader.LINK).forEach(message -> links.add(link(message)));
    for (Hdf5Fields info : group.all(ObjectHeader.LINK_INFO)) {
      long heapAddress = info.skip((info.skip(1).oneByte() & 1) == 0 ? 0 : 8).address();
      if (heapAddress != Hdf5File.NOWHERE) {
        FractalHeap heap = new FractalHeap(file, heapAddress, group.io);
        for (Hdf5Fields entry : new NewBTree(file, info.address(), group.io).records()) {
          links.add(link(heap.object(entry.skip(4))));
        }
      }
    }
    for (Hdf5Fields table : group.all(ObjectHeader.SYMBOL_TABLE)) {
      long tree = table.address();
      Hdf5Fields heap =
          file.at(table.address(), 8 + 2L * file.lengthSize() + file.addressSize(), group.io);
      long size = heap.expect("HEAP").skip(4).length();
      Hdf5Fields names = file.at(heap.skip(file.lengthSize()).address(), size, group.io);
      collect(group, tree, OldBTreeNode.ANY_LEVEL, names, links);
    }
    links.sort(Comparator.comparingLong(Link::order).thenComparing(Link::name));
    return links;
  }

  private static Link link(Hdf5Fields message) {
    int flags = message.skip(1).oneByte();
    boolean hard = (flags & 8) == 0 || message.oneByte() == 0;
    long order = (flags & 4) == 0 ? 0 : message.number(8);
    message.skip((flags & 16) == 0 ? 0 : 1);
    String name = message.take(message.number(1 << (flags & 3))).text();
    return new Link(name, hard ? message.address() : Hdf5File.NOWHERE, order);
  }

  private static void collect(
      ObjectHeader group, long address, int level, Hdf5Fields names, List<Link> links) {
    Hdf5File file = group.file;
    OldBTreeNode node =
        OldBTreeNode.read(file, address, file.lengthSize(), group.io).onLevel(level);
    for (int index = 0; index < node.count(); index++) {
      long child = node.child(index);
      if (node.level() > 0) {
        collect(group, child, node.level() - 1, names, links);
        continue;
      }
      long count = file.at(child, 8, group.io).expect("SNOD").skip(2).twoBytes();
      int entrySize = file.lengthSize() + file.addressSize() + 24;
      Hdf5Fields entries = file.at(child + 8, count * entrySize, group.io);
      while (entries.remaining() > 0) {
        Hdf5Fields entry = entries.take(entrySize);
        String name = names.copy().skip(entry.length()).text();
        group.io.spend(name.length());
        links.add(new Link(name, entry.address(), 0));
      }
    }
  }
}
