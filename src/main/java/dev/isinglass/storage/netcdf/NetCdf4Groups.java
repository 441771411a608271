package dev.isinglass.storage.netcdf;

import dev.isinglass.storage.array.model.ArrayIo;
import dev.isinglass.storage.array.model.ArrayStorage;
import dev.isinglass.storage.array.model.Attribute;
import dev.isinglass.storage.array.model.Dataset;
import dev.isinglass.storage.array.model.Dimension;
import dev.isinglass.storage.array.model.Element;
import dev.isinglass.storage.array.model.UnsupportedFeature;
import dev.isinglass.storage.array.model.Variable;
import dev.isinglass.storage.file.MalformedFileException;
import dev.isinglass.storage.hdf5.Dataspace;
import dev.isinglass.storage.hdf5.GroupLinks;
import dev.isinglass.storage.hdf5.Hdf5Attributes;
import dev.isinglass.storage.hdf5.Hdf5Dataset;
import dev.isinglass.storage.hdf5.Hdf5File;
import dev.isinglass.storage.hdf5.ObjectHeader;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Reads an HDF5 file as NetCDF-4 does: datasets are variables, and those marked as scales are
/// dimensions.
final class NetCdf4Groups {
  private static final int DEEPEST = 64;
  private static final String ONLY_A_DIMENSION = "This is a netCDF dimension but not a netCDF";
  private static final String NOT_A_COORDINATE = "_nc4_non_coord_";
  private static final Set<String> BOOKKEEPING =
      Set.of(
          "CLASS",
          "NAME",
          "DIMENSION_LIST",
          "DIMENSION_LABELS",
          "_Netcdf4Dimid",
          "_Netcdf4Coordinates",
          "_NCProperties",
          "_nc3_strict");

  private final Hdf5File file;
  private final ArrayIo io;
  private final List<Found> groups = new ArrayList<>();
  private final Map<Long, Axis> axesByAddress = new HashMap<>();
  private final Map<Long, Axis> axesById = new HashMap<>();
  private final Map<List<Long>, Axis> unnamedAxes = new HashMap<>();

  private record Found(
      String path, Map<String, Attribute> attributes, List<Member> members, List<String> links) {}

  private record Member(
      String name, long address, Hdf5Dataset dataset, Map<String, Attribute> attributes) {
    String text(String attribute) {
      return String.valueOf(attributes.get(attribute));
    }

    Optional<Number> number(String attribute) {
      return values(attribute).stream()
          .filter(Number.class::isInstance)
          .map(Number.class::cast)
          .findFirst();
    }

    List<Object> values(String attribute) {
      return attributes.getOrDefault(attribute, new Attribute(List.of())).values();
    }
  }

  /// A dimension. An unlimited one is as long as the longest variable that has it.
  private static final class Axis {
    final String name;
    final boolean unlimited;
    long length;

    Axis(String name, boolean unlimited, long length) {
      this.name = name;
      this.unlimited = unlimited;
      this.length = length;
    }
  }

  NetCdf4Groups(Hdf5File file, ArrayIo io) {
    this.file = file;
    this.io = io;
  }

  Dataset read() {
    visit("/", new ObjectHeader(file, file.root(), io), List.of(file.root()));
    List<List<Member>> members = groups.stream().map(Found::members).toList();
    for (Member member : members.stream().flatMap(List::stream).toList()) {
      List<Axis> axes = axesOf(member);
      for (int axis = 0; axis < axes.size(); axis++) {
        Axis found = axes.get(axis);
        long length = member.dataset().space().lengths().get(axis);
        if (found.unlimited) {
          found.length = Math.max(found.length, length);
        } else if (found.length != length) {
          throw new MalformedFileException(
              "its variable %s does not have the length of its dimension %s"
                  .formatted(member.name(), found.name));
        }
      }
    }
    return new Dataset(groups.stream().map(this::group).toList(), true);
  }

  private void visit(String path, ObjectHeader header, List<Long> ancestors) {
    if (!header.isGroup() || ancestors.size() > DEEPEST) {
      throw new MalformedFileException(
          "its group " + path + " is damaged, or nested over " + DEEPEST + " deep");
    }
    io.spend(path.length());
    Found group = new Found(path, Hdf5Attributes.of(header), new ArrayList<>(), new ArrayList<>());
    groups.add(group);
    for (GroupLinks.Link link : GroupLinks.of(header)) {
      if (link.address() < 0) {
        group.links().add(link.name());
        continue;
      }
      String childPath = (path.equals("/") ? path : path + "/") + link.name();
      if (ancestors.contains(link.address())) {
        throw new MalformedFileException("its group " + childPath + " contains itself");
      }
      ObjectHeader child = new ObjectHeader(file, link.address(), io);
      if (child.isDataset()) {
        Member member =
            new Member(
                link.name(), link.address(), new Hdf5Dataset(child), Hdf5Attributes.of(child));
        noteScale(member);
        if (!member.text("NAME").startsWith(ONLY_A_DIMENSION)) {
          group.members().add(member);
        }
      } else if (!child.isType()) {
        List<Long> longer = Stream.concat(ancestors.stream(), Stream.of(link.address())).toList();
        visit(childPath, child, longer);
      }
    }
  }

  private void noteScale(Member member) {
    Dataspace space = member.dataset().space();
    if (member.text("CLASS").equals("DIMENSION_SCALE") && !space.lengths().isEmpty()) {
      Axis axis = new Axis(member.name(), space.isUnlimited(0), space.lengths().getFirst());
      axesByAddress.putIfAbsent(member.address(), axis);
      member.number("_Netcdf4Dimid").ifPresent(id -> axesById.put(id.longValue(), axis));
    }
  }

  private List<Axis> axesOf(Member member) {
    List<Long> lengths = member.dataset().space().lengths();
    List<Object> scales = member.values("DIMENSION_LIST");
    // A scale cannot have scales, so a coordinate of several dimensions numbers the others.
    List<Object> ids = member.values("_Netcdf4Coordinates");
    List<Axis> axes = new ArrayList<>();
    for (int index = 0; index < lengths.size(); index++) {
      Axis axis = index == 0 ? axesByAddress.get(member.address()) : null;
      if (axis == null && index < scales.size() && scales.get(index) instanceof Long address) {
        axis = axesByAddress.get(address);
      }
      if (axis == null && index < ids.size() && ids.get(index) instanceof Long id) {
        axis = axesById.get(id);
      }
      axes.add(axis != null ? axis : unnamed(lengths, index));
    }
    return axes;
  }

  /// Plain HDF5 datasets share a dimension where they have the same length, as in NetCDF's library.
  private Axis unnamed(List<Long> lengths, int index) {
    long length = lengths.get(index);
    long repeat = Collections.frequency(lengths.subList(0, index), length);
    String name = "phony_dim_" + unnamedAxes.size();
    return unnamedAxes.computeIfAbsent(List.of(length, repeat), _ -> new Axis(name, false, length));
  }

  private Dataset.Group group(Found group) {
    List<Variable> variables = new ArrayList<>();
    group.members().forEach(member -> variables.add(variable(member)));
    for (String link : group.links()) {
      variables.add(
          Variable.unreadable(link, List.of(), Map.of(), "is a link, which is never followed"));
    }
    return new Dataset.Group(group.path(), variables, visible(group.attributes()));
  }

  private Variable variable(Member member) {
    String name =
        member
            .name()
            .substring(member.name().startsWith(NOT_A_COORDINATE) ? NOT_A_COORDINATE.length() : 0);
    List<Dimension> dimensions =
        axesOf(member).stream().map(axis -> new Dimension(axis.name, axis.length)).toList();
    Map<String, Attribute> attributes = visible(member.attributes());
    try {
      Element element = member.dataset().element();
      Number fill =
          element.isNumber() ? member.number("_FillValue").orElseGet(element::defaultFill) : null;
      return new Variable(name, dimensions, element, attributes, storage(member, fill));
    } catch (UnsupportedFeature feature) {
      return Variable.unreadable(name, dimensions, attributes, feature.reason());
    }
  }

  /// A variable with an unknown filter keeps its type, and so its say in the choice of the grid.
  private static ArrayStorage storage(Member member, @Nullable Number fill) {
    try {
      return member.dataset().storage(fill);
    } catch (UnsupportedFeature feature) {
      return new ArrayStorage.Unreadable(feature.reason());
    }
  }

  private static Map<String, Attribute> visible(Map<String, Attribute> attributes) {
    Map<String, Attribute> visible = new LinkedHashMap<>(attributes);
    visible.keySet().removeAll(BOOKKEEPING);
    return visible;
  }
}
