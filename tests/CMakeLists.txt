# Each tests/core/test_NAME.c is a program of its own, and one ctest case.
file(GLOB sources CONFIGURE_DEPENDS core/test_*.c)
foreach(source ${sources})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(${name} PRIVATE grnn_core)
  add_test(NAME ${name} COMMAND ${name})
endforeach()
