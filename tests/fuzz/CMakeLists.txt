# One harness, built for each reader. `csv` stands for every table, and `graph6` for sparse6 too.
foreach(reader csv graph6 graphml gexf gml json pajek mtx tu archive)
  add_executable(fuzz_${reader} fuzz_reader.c)
  target_compile_definitions(fuzz_${reader} PRIVATE GRNN_FUZZ_READER="${reader}")
  target_link_libraries(fuzz_${reader} PRIVATE grnn_formats)
  target_link_options(fuzz_${reader} PRIVATE -fsanitize=fuzzer)
endforeach()
