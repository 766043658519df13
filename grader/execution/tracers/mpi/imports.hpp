#pragma once

#include <link.h>

#include <cstring>

/// The wrappers are linked into the program, so any MPI function that it still imports is untraced.
namespace tracer {

/// A local function neither communicates nor waits.
inline bool is_local(const char* name) {
  // clang-format off
  static const char* const kBeginnings[] = {
      "Abort", "Add_error_", "Aint_", "Alloc_mem", "Cart_coords", "Cart_get", "Cart_map",
      "Cart_rank", "Cart_shift", "Cartdim_get", "Comm_call_errhandler", "Comm_compare",
      "Comm_create_errhandler", "Comm_create_keyval", "Comm_delete_attr", "Comm_free", "Comm_get_",
      "Comm_group", "Comm_rank", "Comm_set_attr", "Comm_set_errhandler", "Comm_set_name",
      "Comm_size", "Comm_test_inter", "Dims_create", "Dist_graph_neighbors", "Errhandler_",
      "Error_", "Finalized", "Free_mem", "Get_address", "Get_count", "Get_elements",
      "Get_library_version", "Get_processor_name", "Get_version", "Graph_get", "Graph_map",
      "Graph_neighbors", "Graphdims_get", "Group_", "Info_", "Initialized", "Is_thread_main", "Op_",
      "Pack", "Pcontrol", "Query_thread", "Reduce_local", "Status_", "Test_cancelled", "Topo_test",
      "Type_", "Unpack", "Wtick", "Wtime"};
  // clang-format on
  for (const char* beginning : kBeginnings) {
    if (strncmp(name, beginning, strlen(beginning)) == 0) return true;
  }
  // Names in capitals, such as MPI_F_STATUS_IGNORE, are not functions.
  return name[0] != '\0' && (name[1] < 'a' || name[1] > 'z');
}

/// Returns the first imported MPI function that is not local, or null.
inline const char* unknown_import() {
  const ElfW(Addr) base = _r_debug.r_map->l_addr;
  const ElfW(Sym)* symbols = nullptr;
  const char* names = nullptr;
  ElfW(Word) count = 0;
  for (const ElfW(Dyn)* entry = _DYNAMIC; entry->d_tag != DT_NULL; ++entry) {
    // Most loaders have already relocated these addresses.
    const ElfW(Addr) at = entry->d_un.d_ptr + (entry->d_un.d_ptr < base ? base : 0);
    if (entry->d_tag == DT_SYMTAB) symbols = reinterpret_cast<const ElfW(Sym)*>(at);
    if (entry->d_tag == DT_STRTAB) names = reinterpret_cast<const char*>(at);
    // In both tables the second word is a symbol count that covers all undefined symbols.
    if (entry->d_tag == DT_HASH || entry->d_tag == DT_GNU_HASH)
      count = reinterpret_cast<const ElfW(Word)*>(at)[1];
  }
  for (ElfW(Word) i = 1; i < count; ++i) {
    const char* name = names + symbols[i].st_name;
    if (symbols[i].st_shndx != SHN_UNDEF) continue;
    if (strncmp(name, "MPIX_", 5) == 0 || (strncmp(name, "MPI_", 4) == 0 && !is_local(name + 4)))
      return name;
  }
  return nullptr;
}

}  // namespace tracer
