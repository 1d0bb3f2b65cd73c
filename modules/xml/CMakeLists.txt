# XML, plain or zipped. Without it the rest still builds, and xlsx and GraphML files are refused.
find_path(TIEWISE_INCLUDE_expat expat.h)
find_path(TIEWISE_INCLUDE_zip zip.h)
find_library(TIEWISE_LIBRARY_expat expat)
find_library(TIEWISE_LIBRARY_zip zip)
if(NOT TIEWISE_INCLUDE_expat OR NOT TIEWISE_INCLUDE_zip OR NOT TIEWISE_LIBRARY_expat OR NOT TIEWISE_LIBRARY_zip)
  message(WARNING "Expat or libzip is missing (Debian and Ubuntu: libexpat1-dev, libzip-dev), "
                  "so xlsx and GraphML files will not be read.")
  return()
endif()

add_library(tiewise_xml MODULE scan.c)
target_include_directories(tiewise_xml PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_include_directories(tiewise_xml SYSTEM PRIVATE ${TIEWISE_INCLUDE_expat} ${TIEWISE_INCLUDE_zip})
target_link_libraries(tiewise_xml PRIVATE ${TIEWISE_LIBRARY_expat} ${TIEWISE_LIBRARY_zip})
set_target_properties(tiewise_xml PROPERTIES PREFIX "" OUTPUT_NAME xml
                                             LIBRARY_OUTPUT_DIRECTORY ${TIEWISE_MODULE_BUILD_DIR})
install(TARGETS tiewise_xml DESTINATION ${TIEWISE_MODULE_INSTALL_DIR})
