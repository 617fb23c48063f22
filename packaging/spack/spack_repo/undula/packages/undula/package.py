"""Spack's recipe. It builds the main branch of the checkout that it lies in."""

from pathlib import Path

from spack.package import *  # noqa: F403
from spack_repo.builtin.build_systems.cmake import CMakePackage
from spack_repo.builtin.build_systems.cuda import CudaPackage
from spack_repo.builtin.build_systems.rocm import ROCmPackage

# ruff: noqa: F405


class Undula(CMakePackage, CudaPackage, ROCmPackage):
    """Electromagnetic, acoustic and elastic waves by finite differences in time."""

    git = Path(__file__).resolve().parents[6].as_uri()

    license("Apache-2.0")

    version("main", branch="main")

    variant("catalyst", default=False, description="In-situ pictures through Catalyst 2")
    variant("python", default=True, description="What reports and the Python package need")

    depends_on("c", type="build")
    depends_on("cxx", type="build")
    depends_on("cmake@3.25:", type="build")
    depends_on("cli11", type="build")
    depends_on("eigen@3.3:3", type="build")
    depends_on("nlohmann-json", type="build")
    depends_on("spectra@1:", type="build")
    depends_on("file")  # for libmagic
    depends_on("fmt@9:")
    depends_on("hdf5@1.10:+hl+mpi")
    depends_on("libcsv")
    depends_on("libunistring")
    depends_on("mpi")
    depends_on("yaml-cpp@0.7:")
    depends_on("zlib-api")
    depends_on("cuda@12:", when="+cuda")
    depends_on("libcatalyst@2:+mpi", when="+catalyst")
    with when("+python"):
        depends_on("python@3.10:", type=("build", "link", "run"))
        depends_on("py-nanobind@2.5:", type="build")
        for needed in ("h5netcdf", "h5py", "matplotlib", "pillow", "scipy", "xarray"):
            depends_on(f"py-{needed}", type="run")

    conflicts("+cuda", when="+rocm", msg="a build has one GPU back end")
    conflicts("cuda_arch=none", when="+cuda", msg="name the card, as in cuda_arch=90")

    def cmake_args(self) -> list[str]:
        gpu = "CUDA" if "+cuda" in self.spec else "HIP" if "+rocm" in self.spec else "NONE"
        arguments = [
            self.define("UNDULA_GPU", gpu),
            self.define_from_variant("UNDULA_INSITU", "catalyst"),
            self.define_from_variant("UNDULA_PYTHON", "python"),
            self.define("CMAKE_UNITY_BUILD", True),
            self.define("CMAKE_UNITY_BUILD_BATCH_SIZE", 0),
        ]
        if gpu == "CUDA":
            arguments.append(self.define_from_variant("CMAKE_CUDA_ARCHITECTURES", "cuda_arch"))
        if gpu == "HIP":
            compiler = self.spec["llvm-amdgpu"].prefix.bin.join("clang++")
            arguments.append(self.define("CMAKE_HIP_COMPILER", compiler))
            arguments.append(self.define_from_variant("CMAKE_HIP_ARCHITECTURES", "amdgpu_target"))
        return arguments

    def setup_run_environment(self, env: EnvironmentModifications) -> None:
        env.prepend_path("PYTHONPATH", self.prefix.share.undula.python)
