cmake_minimum_required(VERSION 3.21)
project(fulcrum2d-examples LANGUAGES C CXX)

find_package(fulcrum2d REQUIRED)

add_executable(arrow arrow.c)
target_link_libraries(arrow PRIVATE fulcrum2d::static)

add_executable(node_tree node_tree.cpp)
target_compile_features(node_tree PRIVATE cxx_std_17)
target_link_libraries(node_tree PRIVATE fulcrum2d::shared)
