# `cmake --install` and `cpack -G DEB`. The program finds its worker beside itself, and its data is
# compiled in, so an installed tree can be moved.

include(GNUInstallDirs)

set(home ${CMAKE_INSTALL_LIBEXECDIR}/fixcast)
set_target_properties(fixcast-worker PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS fixcast fixcast-worker DESTINATION ${home})

file(RELATIVE_PATH target /${CMAKE_INSTALL_BINDIR} /${home}/fixcast)
file(CREATE_LINK ${target} ${PROJECT_BINARY_DIR}/generated/fixcast SYMBOLIC)
install(FILES ${PROJECT_BINARY_DIR}/generated/fixcast DESTINATION ${CMAKE_INSTALL_BINDIR})

function(install_generated kind name destination)
  set(file ${PROJECT_BINARY_DIR}/generated/${kind}/${name})
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/generated/${kind})
  add_custom_command(TARGET fixcast POST_BUILD BYPRODUCTS ${file}
                     COMMAND fixcast generate ${kind} -o ${file})
  install(FILES ${file} DESTINATION ${destination})
endfunction()

install_generated(man fixcast.1 ${CMAKE_INSTALL_MANDIR}/man1)
install_generated(bash fixcast ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install_generated(zsh _fixcast ${CMAKE_INSTALL_DATADIR}/zsh/vendor-completions)
install_generated(fish fixcast.fish ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d)
install(FILES README.md CHANGELOG.md LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES corpus/data/README.md DESTINATION ${CMAKE_INSTALL_DOCDIR}/corpus/data)
install(DIRECTORY docs DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES corpus/data/genprog105.csv DESTINATION ${CMAKE_INSTALL_DATADIR}/fixcast)

# `sudo cmake --install` leaves a manifest that a later cpack could not write.
install(CODE "file(REMOVE \"${PROJECT_BINARY_DIR}/install_manifest.txt\")")

set(CPACK_PACKAGE_CONTACT "The fixcast maintainers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Forecasts for automated repair and for defective files")
set(CPACK_PACKAGE_DESCRIPTION "Turns GenProg runs, C and Ansible into features, and features into forecasts.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS graphviz)

# What no link shows: the libraries that are opened late, and the headers that any C includes.
find_program(DPKG_QUERY dpkg-query)
if(DPKG_QUERY)
  set(packages libc6-dev)
  foreach(path ${LIBGIT2_LIBRARY} ${LIBLINEAR_LIBRARY} ${LIBSVM_LIBRARY} ${CLANG_OWN_HEADERS}/stddef.h)
    file(REAL_PATH ${path} path)
    execute_process(COMMAND ${DPKG_QUERY} --search ${path} OUTPUT_VARIABLE owner ERROR_QUIET)
    string(REGEX MATCH "^[^:]+" owner "${owner}")
    list(APPEND packages ${owner})
  endforeach()
  list(JOIN packages ", " CPACK_DEBIAN_PACKAGE_DEPENDS)
endif()
include(CPack)
