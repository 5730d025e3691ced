# cu2cpp_target_sources(<target> <source>... [OPTIONS <cu2cc option>...])
#
# Builds CUDA sources into a C++ target, with that target's include folders, definitions, options
# and standard, and links the runtime. Call it in the folder that made the target.

cmake_policy(PUSH)
cmake_policy(VERSION 3.25)

# Sets `out` to the flags that CMake would give a C++ source of the target, one a line.
function(_cu2cpp_flags_of target out)
  set(lines "SHELL:${CMAKE_CXX_FLAGS}\n")
  foreach(config IN LISTS CMAKE_BUILD_TYPE CMAKE_CONFIGURATION_TYPES)
    string(TOUPPER "${config}" upper)
    string(APPEND lines "$<$<CONFIG:${config}>:SHELL:${CMAKE_CXX_FLAGS_${upper}}>\n")
  endforeach()
  foreach(year 17 20 23) # The last that is asked for counts.
    set(feature "$<IN_LIST:cxx_std_${year},$<TARGET_PROPERTY:${target},COMPILE_FEATURES>>")
    set(property "$<STREQUAL:$<TARGET_PROPERTY:${target},CXX_STANDARD>,${year}>")
    string(APPEND lines "$<$<OR:${feature},${property}>:-std=gnu++${year}>\n")
  endforeach()
  set(properties COMPILE_DEFINITIONS INCLUDE_DIRECTORIES COMPILE_OPTIONS)
  set(prefixes "-D" "-I" "")
  foreach(property prefix IN ZIP_LISTS properties prefixes)
    set(items "$<FILTER:$<TARGET_PROPERTY:${target},${property}>,INCLUDE,.>")
    string(APPEND lines "$<$<BOOL:${items}>:${prefix}$<JOIN:${items},\n${prefix}>>\n")
  endforeach()
  string(APPEND lines "$<$<BOOL:$<TARGET_PROPERTY:${target},POSITION_INDEPENDENT_CODE>>:-fPIC>\n")
  set(${out} "${lines}" PARENT_SCOPE)
endfunction()

# Lists a source in compile_commands.json, through a twin of the target that is never built. Its
# command ends with `-x cu` and the further arguments, which are cu2cc's options.
function(_cu2cpp_export_commands target source)
  set(twin ${target}_cu2cpp_commands)
  if(NOT TARGET ${twin})
    add_library(${twin} OBJECT EXCLUDE_FROM_ALL)
    set_target_properties(${twin} PROPERTIES EXPORT_COMPILE_COMMANDS ON)
    foreach(property COMPILE_DEFINITIONS INCLUDE_DIRECTORIES COMPILE_OPTIONS COMPILE_FEATURES)
      set_target_properties(${twin} PROPERTIES ${property} "$<TARGET_PROPERTY:${target},${property}>")
    endforeach()
    get_target_property(standard ${target} CXX_STANDARD)
    if(standard)
      set_target_properties(${twin} PROPERTIES CXX_STANDARD ${standard})
    endif()
  endif()
  set_source_files_properties("${source}" PROPERTIES LANGUAGE CXX)
  foreach(option -x cu ${ARGN}) # Other targets may have the same source.
    if(NOT option MATCHES "\\$<") # Outside a generator expression, `>` is text.
      string(REPLACE ">" "$<ANGLE-R>" option "${option}")
    endif()
    set_property(SOURCE "${source}" APPEND PROPERTY COMPILE_OPTIONS
                 "$<$<STREQUAL:$<TARGET_PROPERTY:NAME>,${twin}>:${option}>")
  endforeach()
  target_sources(${twin} PRIVATE "${source}")
endfunction()

function(cu2cpp_target_sources target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" OPTIONS)
  if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "GNU") # It may have another standard library than g++'s.
    list(PREPEND arg_OPTIONS -ccbin ${CMAKE_CXX_COMPILER})
  endif()
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${target}.cu2cpp/$<CONFIG>")
  _cu2cpp_flags_of(${target} flags)
  get_target_property(called_before ${target} _CU2CPP_HAS_SOURCES)
  if(NOT called_before)
    file(GENERATE OUTPUT "${folder}/flags-$<COMPILE_LANGUAGE>" CONTENT "${flags}" TARGET ${target})
    set_target_properties(${target} PROPERTIES _CU2CPP_HAS_SOURCES ON LINKER_LANGUAGE CXX)
    # As properties, since target_link_libraries would fix which of its signatures the user may use.
    set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES cu2cpp::runtime)
    set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES cu2cpp::runtime)
  endif()

  foreach(source IN LISTS arg_UNPARSED_ARGUMENTS)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    cmake_path(GET source FILENAME name)
    string(MD5 hash "${source}")
    string(SUBSTRING ${hash} 0 8 hash)
    set(object "${folder}/${name}.${hash}.o")
    add_custom_command(OUTPUT "${object}"
      COMMAND cu2cpp::cu2cc -c -x cu "${source}" -o "${object}" -MD -MF "${object}.d"
              --cmake-flags "${folder}/flags-CXX" ${arg_OPTIONS}
      DEPENDS "${source}" "${folder}/flags-CXX" cu2cpp::cu2cc cu2cpp::cu2cpp
      DEPFILE "${object}.d"
      COMMENT "Building CUDA source ${name} for the CPU"
      COMMAND_EXPAND_LISTS VERBATIM)
    target_sources(${target} PRIVATE "${object}")
    _cu2cpp_export_commands(${target} "${source}" ${arg_OPTIONS})
  endforeach()
endfunction()

cmake_policy(POP)
