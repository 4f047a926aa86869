# A project whose two folders each call find_package(ferry).
cmake_minimum_required(VERSION 3.22)
project(two_folders CXX)

add_subdirectory(library)
add_subdirectory(app)
