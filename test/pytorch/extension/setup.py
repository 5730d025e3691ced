from setuptools import setup
from torch.utils.cpp_extension import BuildExtension, CUDAExtension

setup(
    name="example",
    ext_modules=[
        CUDAExtension(
            "example", ["operators.cu"], libraries=["cublas"], extra_compile_args={"nvcc": ["-v"]}
        )
    ],
    cmdclass={"build_ext": BuildExtension},
)
