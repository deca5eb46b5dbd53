# What is installed beside the targets, and the Debian package.
include(CMakePackageConfigHelpers)

set(cmake_folder "${CMAKE_INSTALL_LIBDIR}/cmake/oriel")
write_basic_package_version_file(oriel-config-version.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT oriel-targets NAMESPACE oriel:: DESTINATION "${cmake_folder}")
install(FILES oriel-config.cmake "${CMAKE_CURRENT_BINARY_DIR}/oriel-config-version.cmake"
        DESTINATION "${cmake_folder}")

# The files find their way from their own folder, so the installed tree can be moved.
file(RELATIVE_PATH headers_from_pc "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig"
     "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
function(install_pc name)
    configure_file(${name}.pc.in ${name}.pc @ONLY)
    install(FILES "${CMAKE_CURRENT_BINARY_DIR}/${name}.pc"
            DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
endfunction()
install_pc(oriel)

install(FILES ../LICENSE TYPE DOC RENAME copyright)

if(ORIEL_COMMAND)
    install_pc(oriel-sql)
    install(FILES completion.bash RENAME oriel
            DESTINATION "${CMAKE_INSTALL_DATADIR}/bash-completion/completions")
    install(FILES ../README.md ../CONTRIBUTING.md ../LICENSE TYPE DOC)
    install(DIRECTORY ../docs ../examples TYPE DOC USE_SOURCE_PERMISSIONS)
    install(FILES ../tests/conformance/SEMANTICS.md
            DESTINATION "${CMAKE_INSTALL_DOCDIR}/tests/conformance")

    find_program(SCDOC scdoc)
    if(SCDOC AND NOT CMAKE_CROSSCOMPILING)
        set(source "${CMAKE_CURRENT_SOURCE_DIR}")
        add_custom_command(OUTPUT oriel.1
            COMMAND "${source}/manual" $<TARGET_FILE:oriel_command> "${SCDOC}" oriel.1
            DEPENDS oriel_command manual oriel.1.scd VERBATIM)
        add_custom_target(oriel_manual ALL DEPENDS oriel.1)
        install(FILES "${CMAKE_CURRENT_BINARY_DIR}/oriel.1"
                DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
    else()
        message(STATUS "No man page: it needs scdoc, and a command that runs on this machine")
    endif()
endif()

if(PROJECT_IS_TOP_LEVEL)
    set(CPACK_GENERATOR DEB)
    set(CPACK_STRIP_FILES ON)
    set(CPACK_PACKAGE_CONTACT "The oriel project")
    set(CPACK_PACKAGE_DESCRIPTION
        "Event-time windows over files, pipes and Kafka, as a command and C libraries.")
    set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
    set(CPACK_DEBIAN_PACKAGE_SECTION utils)
    set(CPACK_DEBIAN_PACKAGE_DEPENDS tzdata)
    set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
    set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
    set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
    include(CPack)
endif()
