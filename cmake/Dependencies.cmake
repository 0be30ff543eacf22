# The libraries that the engine is built on.
find_package(simdjson REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)
find_package(fmt REQUIRED)
find_package(Boost REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc)
find_package(Threads REQUIRED)
find_package(uriparser CONFIG REQUIRED)
# Only the optional regex backends and the programs need it.
find_package(PkgConfig QUIET)
