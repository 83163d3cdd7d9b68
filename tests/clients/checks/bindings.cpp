// A program on stock's C++ binding. "write" makes a file; either way it prints what the file holds.
#include <H5Cpp.h>
#include <H5PacketTable.h>

#include <iostream>
#include <numeric>
#include <string>
#include <vector>

namespace
{

struct Particle {
    int number;
    double mass;
};

H5::CompType particle_type()
{
    H5::CompType type(sizeof(Particle));
    type.insertMember("number", HOFFSET(Particle, number), H5::PredType::NATIVE_INT);
    type.insertMember("mass", HOFFSET(Particle, mass), H5::PredType::NATIVE_DOUBLE);
    return type;
}

void write_file()
{
    H5::H5File file("cpp.h5", H5F_ACC_TRUNC);
    H5::Group group = file.createGroup("results");
    hsize_t dims[] = {4, 6}, limits[] = {H5S_UNLIMITED, 6}, chunk[] = {3, 4}, grown[] = {5, 6};
    int fill = -1;
    H5::DSetCreatPropList list;
    list.setChunk(2, chunk);
    list.setDeflate(3);
    list.setFillValue(H5::PredType::NATIVE_INT, &fill);
    H5::DataSet grid =
        group.createDataSet("grid", H5::PredType::STD_I16BE, H5::DataSpace(2, dims, limits), list);
    std::vector<int> values(24);
    std::iota(values.begin(), values.end(), 0);
    grid.write(values.data(), H5::PredType::NATIVE_INT);
    grid.extend(grown);

    H5::StrType text(H5::PredType::C_S1, H5T_VARIABLE);
    grid.createAttribute("units", text, H5::DataSpace()).write(text, std::string("metres"));
    H5::CompType type = particle_type();
    type.commit(file, "particle");
    Particle particle = {7, 1.5};
    group.createDataSet("particle", type, H5::DataSpace()).write(&particle, type);
    hobj_ref_t reference;
    file.reference(&reference, "results/grid");
    file.createDataSet("pointer", H5::PredType::STD_REF_OBJ, H5::DataSpace())
        .write(&reference, H5::PredType::STD_REF_OBJ);
    file.link("results/grid", "alias");
    group.setComment("a remark");
    FL_PacketTable log(file.getId(), "log", H5T_NATIVE_INT, 4);
    log.AppendPackets(5, values.data() + 10);
}

void print_file()
{
    H5::H5File file("cpp.h5", H5F_ACC_RDONLY);
    for (hsize_t i = 0; i < file.getNumObjs(); i++)
        std::cout << file.getObjnameByIdx(i) << ' ' << file.childObjType(i) << '\n';
    hobj_ref_t reference;
    file.openDataSet("pointer").read(&reference, H5::PredType::STD_REF_OBJ);
    H5::DataSet grid(file, &reference);
    hsize_t start[] = {3, 1}, count[] = {2, 3};
    H5::DataSpace space = grid.getSpace();
    space.selectHyperslab(H5S_SELECT_SET, count, start);
    std::vector<double> values(6);
    grid.read(values.data(), H5::PredType::NATIVE_DOUBLE, H5::DataSpace(2, count), space);
    for (double value : values)
        std::cout << value << ' ';
    std::string units;
    H5::Attribute attribute = grid.openAttribute("units");
    attribute.read(attribute.getStrType(), units);
    Particle particle = {};
    file.openDataSet("results/particle").read(&particle, particle_type());
    int packet = 0;
    FL_PacketTable(file.getId(), "log").GetPacket(4, &packet);
    std::cout << units << ' ' << particle.mass << ' ' << packet << ' ' << file.getComment("results")
              << ' ' << file.getLinkval("alias") << '\n';
    try {
        file.openGroup("absent");
    } catch (const H5::Exception &error) {
        std::cout << error.getFuncName() << ": " << error.getDetailMsg() << '\n';
    }
}

} // namespace

int main(int argc, char **argv)
{
    H5::Exception::dontPrint();
    if (argc > 1 && std::string(argv[1]) == "write")
        write_file();
    print_file();
}
