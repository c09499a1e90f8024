# For RHEL 8 and later, and SLES 15: rpmbuild -tb gpurun-VERSION.tar.gz
Name:           gpurun
Version:        0.1.0
Release:        1%{?dist}
Summary:        Give each MPI rank its GPU and the cores near it
Group:          Productivity/Clustering/Computing
License:        MIT
Source0:        %{name}-%{version}.tar.gz
ExclusiveArch:  x86_64 aarch64

BuildRequires:  gcc
BuildRequires:  make
BuildRequires:  pkgconfig(hwloc) >= 2.2
BuildRequires:  pkgconfig(json-c) >= 0.13
BuildRequires:  pkgconfig(libzstd)
BuildRequires:  pkgconfig(numa)

# rpm cannot see libraries that are loaded on demand. Their packages have other names on each system.
%global loaded_on_demand libhwloc.so.15()(64bit) libnuma.so.1()(64bit) libzstd.so.1()(64bit)
# The soname of json-c differs too. Where only the source package is made, there may be none to ask.
%global json_c %(objdump -p "$(gcc -print-file-name=libjson-c.so)" 2>/dev/null | awk '/SONAME/ { print $2 "()(64bit)" }')
Requires:       %{loaded_on_demand} %{json_c}

%description
Placed between an MPI launcher and a program, gpurun picks each rank's GPU,
binds the rank to the cores and memory near that GPU, divides the compute
units of a GPU that ranks share, and then becomes the program.

%package libs
Summary:        GPU and core placement for MPI ranks - shared library
Group:          System/Libraries
Requires:       %{loaded_on_demand}

%description libs
With libgpurun, a program that knows its rank binds itself to a GPU and to
the cores near it in one call, by the rules of the gpurun command.

%package devel
Summary:        GPU and core placement for MPI ranks - development files
Group:          Development/Libraries/C and C++
Requires:       %{name}-libs%{?_isa} = %{version}-%{release}

%description devel
The header and the pkg-config file of libgpurun, with which a program binds
itself to a GPU and to the cores near it.

%global variables %{shrink:
    PREFIX=%{_prefix} SYSCONFDIR=%{_sysconfdir} LIBDIR=%{_libdir} DOCDIR=%{_docdir}/%{name} RUNPATH=
    CFLAGS="%{optflags}" LDFLAGS="%{?build_ldflags}"}

%prep
%setup -q

%build
%make_build %{variables}

%install
%make_install %{variables}
chmod 755 %{buildroot}%{_libdir}/libgpurun.so.0
rm -r %{buildroot}%{_libdir}/libgpurun.a %{buildroot}%{_datadir}/modulefiles

# The whole suite needs MPI and namespaces, which a package builder lacks.
%check
%make_build %{variables} build/unit-tests
build/unit-tests | xargs -n 1 build/unit-tests

%post libs -p /sbin/ldconfig

%postun libs -p /sbin/ldconfig

%files
%license LICENSE
%doc %{_docdir}/%{name}
%{_bindir}/gpurun
%{_mandir}/man1/gpurun.1*
%{_datadir}/bash-completion
%{_datadir}/fish
%{_datadir}/zsh

%files libs
%license LICENSE
%{_libdir}/libgpurun.so.0

%files devel
%{_includedir}/gpurun.h
%{_libdir}/libgpurun.so
%{_libdir}/pkgconfig/gpurun.pc

%changelog
* Mon Jan 04 2027 The gpurun authors <gpurun@example.org> - 0.1.0-1
- First release.
