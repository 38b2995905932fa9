# Each NAME_muntin.c is Muntin's side of a benchmark. bench/run compiles the peers, NAME_peer.c.

include_directories(harness)
file(GLOB sources CONFIGURE_DEPENDS */*_muntin.c)
foreach(source ${sources})
  get_filename_component(name ${source} NAME_WE)
  muntin_program(${name} ${source} USES MPI::MPI_C)
endforeach()
# It also times the broadcast as the library's own algorithms call it.
set_property(TARGET broadcast_muntin PROPERTY LINK_LIBRARIES muntin_inside)
